//go:build crossarch

package main

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFusedGuardFindsAPlantedProductEvenInACachedBuild(t *testing.T) {
	m := load(t, "testdata/planted")
	for range 2 {
		found, err := checkFused(m)
		require.NoError(t, err)
		assert.Subset(t, found, []finding{
			{"sim/advance.go", 7, "FMADDD on arm64: wrap the product in float64()"},
			{"sim/advance.go", 7, "VFMADD231SD on amd64 v3: wrap the product in float64()"},
		})
	}
}

func TestFusedGuardPassesTheCleanTwin(t *testing.T) {
	found, err := checkFused(load(t, "testdata/clean"))
	require.NoError(t, err)
	assert.Empty(t, found)
}

func TestTargetsGuardFailsWhereAPlantedProductFuses(t *testing.T) {
	found, err := checkTargets(load(t, "testdata/planted"), io.Discard)
	require.NoError(t, err)
	var failed []string
	for _, f := range found {
		failed = append(failed, f.place)
		assert.Contains(t, f.problem, "--- FAIL: TestPinnedAdvance")
	}
	assert.Equal(t, []string{"amd64 v3", "arm64"}, failed)
}

func TestTargetsGuardPassesTheCleanTwinOnAllFive(t *testing.T) {
	var log strings.Builder
	found, err := checkTargets(load(t, "testdata/clean"), &log)
	require.NoError(t, err)
	assert.Empty(t, found)
	assert.Equal(t, 5, strings.Count(log.String(), "pinned tests ok (1)"))
}

func TestTargetsGuardFailsWhereNoPinnedTestRuns(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS("testdata/clean")))
	pinned := filepath.Join(dir, "sim", "pinned_test.go")
	onlyOn386 := filepath.Join(dir, "sim", "pinned_386_test.go")

	require.NoError(t, os.Rename(pinned, onlyOn386))
	found, err := checkTargets(load(t, dir), io.Discard)
	require.NoError(t, err)
	assert.Len(t, found, 4)
	assert.Contains(t, found, finding{"js/wasm", 0, "no pinned test ran"})

	require.NoError(t, os.Remove(onlyOn386))
	_, err = checkTargets(load(t, dir), io.Discard)
	assert.ErrorContains(t, err, "no package has a test")
}
