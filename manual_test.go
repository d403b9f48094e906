package racekit_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func read(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func TestTheReadmeShowsTheExample(t *testing.T) {
	body := regexp.MustCompile(`(?s)func Example\(\) \{(.*)\t// Output`).FindStringSubmatch(read(t, "example_test.go"))[1]
	assert.Contains(t, read(t, "README.md"), "```go"+strings.ReplaceAll(body, "\n\t", "\n")+"```")
}

func TestEveryPageIsListedAndEveryLinkLeadsSomewhere(t *testing.T) {
	pages, err := filepath.Glob("docs/*.md")
	require.NoError(t, err)
	for _, page := range pages {
		assert.Contains(t, read(t, "README.md"), "("+filepath.ToSlash(page)+")")
	}
	for _, page := range append(pages, "README.md", "CONTRIBUTING.md") {
		for _, link := range regexp.MustCompile(`\]\(([^)#:]+)(?:#([^)]+))?\)`).FindAllStringSubmatch(read(t, page), -1) {
			target := read(t, filepath.Join(filepath.Dir(page), link[1]))
			if link[2] != "" {
				assert.Contains(t, strings.ToLower(target), "# "+strings.ReplaceAll(link[2], "-", " ")+"\n", page)
			}
		}
	}
}
