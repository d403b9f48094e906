package main

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func load(t *testing.T, dir string) *module {
	t.Helper()
	m, err := loadModule(dir)
	require.NoError(t, err)
	return m
}

// goFiles lists the Go files below dir. Reading the folders also tells go test
// that a new file makes its cached result stale.
func goFiles(t *testing.T, dir string) []string {
	t.Helper()
	var files []string
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, d fs.DirEntry, err error) error {
		if path == ".git" && d.IsDir() {
			return fs.SkipDir
		}
		if strings.HasSuffix(path, ".go") {
			files = append(files, path)
		}
		return err
	}))
	return files
}

func TestTheCoreKeepsTheSourceRules(t *testing.T) {
	m := load(t, ".")
	require.Contains(t, goFiles(t, m.Dir), "internal/guard/main.go")
	require.Contains(t, m.core(), m.Path+"/sim")
	found, err := checkSource(m)
	for _, f := range found {
		t.Error(f)
	}
	require.NoError(t, err)
}

// Each planted line ends in a comment that quotes part of its finding.
func TestSourceGuardFindsExactlyWhatIsPlanted(t *testing.T) {
	m := load(t, "testdata/planted")
	want := map[string]string{"util": "unknown top-level folder"}
	comment := regexp.MustCompile(`// want "(.*)"`)
	for _, file := range goFiles(t, m.Dir) {
		code, err := os.ReadFile(filepath.Join(m.Dir, file))
		require.NoError(t, err)
		for i, line := range strings.Split(string(code), "\n") {
			if match := comment.FindStringSubmatch(line); match != nil {
				want[finding{place: file, line: i + 1}.where()] = match[1]
			}
		}
	}

	found, err := checkSource(m)
	require.NoError(t, err)
	for _, f := range found {
		if assert.Contains(t, want, f.where(), "not planted: %s", f) {
			assert.Contains(t, f.String(), want[f.where()])
		}
		delete(want, f.where())
	}
	assert.Empty(t, want, "planted but not found")
}

func TestCommandFailsOnThePlantedModuleAndPassesItsTwin(t *testing.T) {
	var out strings.Builder
	require.NoError(t, run("testdata/clean", []string{"source"}, &out), &out)
	require.Error(t, run("testdata/planted", []string{"source"}, &out))
	assert.Contains(t, out.String(), "sim/advance.go:7: unrounded product speed * dt is summed")
}

func TestCommandExplainsItsUsage(t *testing.T) {
	assert.ErrorContains(t, run(".", nil, io.Discard), "usage")
	assert.ErrorContains(t, run(".", []string{"all"}, io.Discard), "usage")
}

func TestImportsFollowTheLayers(t *testing.T) {
	for _, edge := range []string{
		"scoring sim", "race scoring", "sim internal/codec", "internal/check sim",
		"scoring/boltstore scoring", "race/racetest physics", "resume/dirstore resume",
		"lobby/rally ai", "internal/wireform race", "contrib/js internal/wireform", "lobby/rally lobby", "netplay/host lobby/rally", "netplay/host netplay/wire",
		"examples/server netplay/host", "examples/server scoring/boltstore", "examples/race examples/internal/svg",
	} {
		from, to, _ := strings.Cut(edge, " ")
		assert.True(t, allowed(from, to), edge)
	}
	for _, edge := range []string{
		" sim", "sim track", "track physics", "race ai", "ai scoring", "drag race", "internal/codec race",
		"lobby race", "race internal/wireform", "internal/wireform netplay/wire", "lobby lobby/rally", "lobby/rally netplay/wire", "race/racetest ai",
		"race race/racetest", "scoring scoring/boltstore", "netplay/host examples/internal/svg", "netplay contrib/nats",
	} {
		from, to, _ := strings.Cut(edge, " ")
		assert.False(t, allowed(from, to), edge)
	}
}
