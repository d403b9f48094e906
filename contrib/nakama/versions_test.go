package nakama_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const serverVersion = "3.40.0"

func run(t *testing.T, folder, program string, args ...string) string {
	var complaint strings.Builder
	tool := exec.Command(program, args...)
	tool.Dir, tool.Stderr = folder, &complaint
	output, err := tool.Output()
	require.NoError(t, err, complaint.String())
	return strings.TrimSpace(string(output))
}

// goMod is the part of a go.mod file that decides whether a plugin loads.
type goMod struct {
	Go      string
	Require []struct{ Path, Version string }
}

func readGoMod(t *testing.T, file string) (mod goMod) {
	require.NoError(t, json.Unmarshal([]byte(run(t, ".", "go", "mod", "edit", "-json", file)), &mod))
	return mod
}

func manual() string { return string(must(os.ReadFile("../../docs/nakama.md"))) }

// serversGoMod comes through the module cache, as any dependency's does. It lists every module that the server links.
func serversGoMod(t *testing.T) goMod {
	return readGoMod(t, run(t, ".", "go", "list", "-m", "-f={{.GoMod}}", "github.com/heroiclabs/nakama/v3@v"+serverVersion))
}

// matchesTheServer checks the plugin in a folder.
func matchesTheServer(t *testing.T, folder string) goMod {
	server := serversGoMod(t)
	linked := map[string]string{}
	for line := range strings.Lines(run(t, folder, "go", "list", "-deps", "-f={{with .Module}}{{.Path}} {{.Version}}{{end}}", ".")) {
		module, version, _ := strings.Cut(strings.TrimSpace(line), " ")
		linked[module] = version
	}
	require.Contains(t, linked, "github.com/heroiclabs/nakama-common")

	for _, theirs := range server.Require {
		if ours, shared := linked[theirs.Path]; shared {
			assert.Equal(t, theirs.Version, ours, theirs.Path)
			assert.True(t, strings.Contains(manual(), path.Base(theirs.Path)+" "+theirs.Version), "docs/nakama.md does not name %v", theirs)
		}
	}
	return server
}

func TestThePluginHasTheServersVersionOfEveryModuleThatTheyShare(t *testing.T) {
	assert.Equal(t, matchesTheServer(t, "plugin").Go, readGoMod(t, "go.mod").Go)
	assert.True(t, strings.Contains(manual(), "Nakama "+serverVersion), "docs/nakama.md is for another server")
}

// Go refuses a plugin from another release of Go, even a later patch. A go.mod can only set the oldest, so the command must choose.
func TestTheManualBuildsWithTheServersExactToolchain(t *testing.T) {
	assert.Contains(t, manual(), "GOTOOLCHAIN=go"+serversGoMod(t).Go+" CGO_ENABLED=1 go build -trimpath -buildmode=plugin")
}

func TestTheManualsStepsMakeAPluginOutsideTheCheckout(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the steps are for a shell")
	}
	_, steps, _ := strings.Cut(manual(), "```sh\n")
	steps, _, _ = strings.Cut(steps, "```")
	require.Contains(t, steps, "go mod tidy")
	t.Setenv("RACEKIT", must(filepath.Abs("../..")))
	studio := t.TempDir()
	run(t, studio, "sh", "-ec", steps)
	matchesTheServer(t, studio)
	run(t, studio, "go", "vet", ".")
}
