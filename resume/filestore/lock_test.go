package filestore_test

import (
	"bufio"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/resume"
	"github.com/racekit-go/racekit/resume/filestore"
)

// TestRival is the other process of the tests below. It says whether it could open a folder, and keeps it until its input closes.
func TestRival(t *testing.T) {
	folder := os.Getenv("RIVAL_FOLDER")
	if folder == "" {
		t.Skip("only other tests run it")
	}
	_, err := filestore.Open(folder)
	fmt.Println(err)
	_, _ = io.Copy(io.Discard, os.Stdin)
}

// rival starts another process on a folder, and reports whether that opened it.
func rival(t *testing.T, folder string) (process *os.Process, opened bool) {
	child := exec.Command(os.Args[0], "-test.run=^TestRival$")
	child.Env = append(os.Environ(), "RIVAL_FOLDER="+folder)
	input := must(child.StdinPipe())
	output := bufio.NewReader(must(child.StdoutPipe()))
	require.NoError(t, child.Start())
	t.Cleanup(func() {
		_ = input.Close()
		_ = child.Wait()
	})
	return child.Process, strings.TrimSpace(must(output.ReadString('\n'))) == "<nil>"
}

func TestASecondProcessIsRefusedUntilTheFirstIsKilled(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	first, opened := rival(t, folder)
	require.True(t, opened)
	_, err := filestore.Open(folder)
	require.ErrorIs(t, err, resume.ErrNotOwner)
	assert.ErrorContains(t, err, folder)
	_, err = filestore.SavedLaps(folder)
	assert.NoError(t, err, "laps can be listed beside a server")

	require.NoError(t, first.Kill())
	assert.NoError(t, open(t, folder).Save(t.Context(), "room", nil))
}

func TestOneProcessOpensAFolderAgainAndHoldsItUntilItsLastStoreCloses(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	first := open(t, folder)
	second := open(t, folder+"/.")
	require.NoError(t, first.Save(t.Context(), "room", nil))
	require.NoError(t, first.Close())
	require.NoError(t, first.Close())
	assert.ErrorIs(t, first.Save(t.Context(), "room", nil), fs.ErrClosed)
	_, err := first.Keys(t.Context())
	assert.ErrorIs(t, err, fs.ErrClosed)
	assert.Equal(t, []string{"room"}, must(second.Keys(t.Context())))
	_, opened := rival(t, folder)
	assert.False(t, opened)

	require.NoError(t, second.Close())
	_, opened = rival(t, folder)
	assert.True(t, opened)
}
