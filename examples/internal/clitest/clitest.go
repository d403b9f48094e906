// Package clitest runs an example binary inside its tests.
package clitest

import (
	"encoding/json"
	"encoding/xml"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/examples/internal/cli"
)

// Binary is an example's run function.
type Binary func(*cli.App) error

// Run returns the exit status and what was printed.
func (b Binary) Run(args ...string) (status int, stdout, stderr string) {
	var out, errs strings.Builder
	status = cli.Run("example", b, args, &out, &errs)
	return status, out.String(), errs.String()
}

// Output requires success, and returns standard output.
func (b Binary) Output(t *testing.T, args ...string) string {
	t.Helper()
	status, stdout, stderr := b.Run(args...)
	require.Zero(t, status, stderr)
	return stdout
}

// Refuses checks that each command line fails with one line that holds its key.
func (b Binary) Refuses(t *testing.T, mistakes map[string][]string) {
	t.Helper()
	for cause, args := range mistakes {
		status, stdout, stderr := b.Run(args...)
		assert.NotZero(t, status, cause)
		assert.Empty(t, stdout, cause)
		assert.Contains(t, stderr, cause)
		assert.Equal(t, 1, strings.Count(stderr, "\n"), stderr)
	}
}

// JSON runs a binary with -json and decodes what it prints.
func JSON[T any](t *testing.T, b Binary, args ...string) (value T) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(b.Output(t, append(args, "-json")...)), &value))
	return value
}

// SVG returns the text of a file, which must be well-formed XML.
func SVG(t *testing.T, file string) string {
	t.Helper()
	svg, err := os.ReadFile(file)
	require.NoError(t, err)
	require.NoError(t, xml.Unmarshal(svg, new(struct{})))
	return string(svg)
}
