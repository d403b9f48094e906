package boltstore

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"

	bolt "go.etcd.io/bbolt"
)

func createIfMissing(path string) error {
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	db, err := bolt.Open(path, 0o600, &bolt.Options{Timeout: time.Second})
	if err != nil {
		return err
	}
	return db.Close()
}

// openSound opens a file that has today's layout and no damage, and first makes it so if need be.
func openSound(path string, report func(damage error)) (*file, error) {
	path, err := filepath.EvalSymlinks(path) // so that a new file replaces the old one, and not a link to it
	if err != nil {
		return nil, err
	}
	f, strayKey, err := openReadable(path)
	if err != nil {
		return nil, err
	}
	a := audit{misplaced: strayKey}
	err = f.transact(false, a.run)
	if err == nil && a.sound() && !a.outdated {
		return f, nil
	}
	if err == nil {
		err = replace(path, f, &a, report)
	}
	if err := cmp.Or(err, f.close()); err != nil {
		return nil, err
	}
	f, err = openLocked(path)
	if err == nil {
		f.rebuilt = true
	}
	return f, err
}

// openReadable opens a file if bbolt can safely read it. See pageCheck for strayKey.
func openReadable(path string) (_ *file, strayKey, err error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, nil, err
	case !info.Mode().IsRegular():
		return nil, nil, errors.New("it is not a file")
	case info.Size() == 0:
		return nil, nil, damaged("it is empty; delete it to start new boards")
	}
	// Opened to be read, bbolt keeps writers out and looks only at the headers.
	reader, err := openFile(path, bolt.Options{ReadOnly: true})
	var unreadable *fs.PathError
	if errors.Is(err, errInUse) || errors.As(err, &unreadable) {
		return nil, nil, err
	} else if err != nil {
		return nil, nil, damaged("it is truncated, its headers are bad, or it is not a leaderboard file: %v", err)
	}
	var pages *pageCheck
	info, err = reader.handle.Stat()
	if err == nil {
		pages, err = checkPages(reader.handle, info.Size(), int64(reader.db.Info().PageSize))
	}
	if err := cmp.Or(err, reader.close()); err != nil {
		return nil, nil, err
	}
	f, err := openLocked(path)
	return f, pages.strayKey, err
}

// openLocked opens a file to write to it. While it waited for the lock, another process may have replaced the file.
func openLocked(path string) (*file, error) {
	f, err := openFile(path, bolt.Options{})
	if err != nil {
		return nil, err
	}
	held, heldErr := f.handle.Stat()
	named, namedErr := os.Stat(path)
	if heldErr != nil || namedErr != nil || !os.SameFile(held, named) {
		return nil, errors.Join(cmp.Or(heldErr, namedErr, errInUse), f.close())
	}
	return f, nil
}

// replace writes what is sound to a new file, and only then gives that the old one's name.
func replace(path string, old *file, a *audit, report func(damage error)) error {
	draft := path + ".new" // which the old file's lock guards
	defer os.Remove(draft)
	if err := rebuild(draft, old, a); err != nil {
		return fmt.Errorf("writing it afresh: %w", err)
	}
	if runtime.GOOS == "windows" { // which renames no file that is open
		_ = old.close()
	}
	var aside string
	if !a.sound() {
		var err error
		aside, err = setAside(path)
		if err != nil {
			return err
		}
	}
	if err := os.Rename(draft, path); err != nil {
		return err
	}
	if !a.sound() {
		report(fmt.Errorf("%w; the damaged file is kept as %s", a.report(), aside))
	}
	return syncFolder(filepath.Dir(path))
}

// setAside gives a file a second name. With a link, there is no moment at which a crash would leave the path empty.
func setAside(path string) (aside string, _ error) {
	for n := 1; ; n++ {
		aside = fmt.Sprintf("%s.damaged-%d", path, n)
		if _, err := os.Lstat(aside); err != nil {
			break
		}
	}
	if os.Link(path, aside) == nil {
		return aside, nil
	}
	return aside, os.Rename(path, aside) // not every file system has links
}

func syncFolder(path string) error {
	if runtime.GOOS == "windows" { // which cannot
		return nil
	}
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}
