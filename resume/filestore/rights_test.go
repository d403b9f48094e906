//go:build unix

package filestore_test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// dropRoot runs the rest of a test as an ordinary user, since no folder is closed to root.
func dropRoot(t *testing.T) {
	const nobody = 65534
	if os.Geteuid() == 0 {
		require.NoError(t, syscall.Seteuid(nobody))
		t.Cleanup(func() { require.NoError(t, syscall.Seteuid(0)) })
	}
}

// restrict gives a folder a mode until the test ends.
func restrict(t *testing.T, folder string, mode os.FileMode) {
	require.NoError(t, os.Chmod(folder, mode))
	t.Cleanup(func() { assert.NoError(t, os.Chmod(folder, 0o700)) })
}

func TestAFolderThatCannotBeReadFailsOnlyItsOwnKey(t *testing.T) {
	dropRoot(t)
	folder := t.TempDir()
	store := open(t, folder)
	for _, key := range []string{"a", "b"} {
		require.NoError(t, store.Save(t.Context(), key, []byte(key)))
	}
	bad := must(filepath.Glob(filepath.Join(folder, "*")))[0]
	restrict(t, bad, 0)
	keys, err := store.Keys(t.Context())
	require.NoError(t, err)
	require.Equal(t, []string{"a", "b"}, keys)
	_, err = store.Load(t.Context(), "a")
	require.ErrorIs(t, err, os.ErrPermission)
	require.Equal(t, [][]byte{[]byte("b")}, must(store.Load(t.Context(), "b")))
}

func TestABackupThatCannotBeWrittenToOpensForReading(t *testing.T) {
	dropRoot(t)
	folder := t.TempDir()
	store := open(t, folder)
	require.NoError(t, store.Save(t.Context(), "a", []byte("saved")))
	require.NoError(t, store.Close())
	require.NoError(t, os.Remove(filepath.Join(folder, "lock")))
	restrict(t, folder, 0o500)

	backup := open(t, folder)
	assert.ErrorIs(t, backup.Save(t.Context(), "a", nil), os.ErrPermission)
	assert.ErrorIs(t, backup.Delete(t.Context(), "a"), os.ErrPermission)
	assert.Equal(t, [][]byte{[]byte("saved")}, must(backup.Load(t.Context(), "a")))
}
