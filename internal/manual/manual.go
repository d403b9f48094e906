// Package manual holds the repository's Markdown pages to its source. It finds:
//
//   - a Go block that is not an excerpt of a compiled file;
//   - a Go name that no module declares;
//   - a relative link to a file or a heading that does not exist.
//
// It parses the source and does not build it, so it needs none of the modules' dependencies.
package manual

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// changelog is the one page that may show what is gone.
const changelog = "CHANGELOG.md"

// A Fault is a place where a page and the source disagree.
type Fault struct {
	Page    string
	Line    int
	Message string // what is wrong, and what to do about it
}

func (f Fault) String() string { return fmt.Sprintf("%s:%d: %s", f.Page, f.Line, f.Message) }

// Check returns the faults of every page in a repository, by page and line.
func Check(repository fs.FS) ([]Fault, error) {
	code, err := readSource(repository)
	if err != nil {
		return nil, err
	}
	pages, err := readPages(repository)
	if err != nil {
		return nil, err
	}
	var faults []Fault
	for _, p := range pages {
		faults = append(faults, checkLinks(p, pages, repository)...)
		if p.path != changelog {
			faults = append(faults, checkBlocks(p, code)...)
			faults = append(faults, checkNames(p, code)...)
		}
	}
	slices.SortStableFunc(faults, func(a, b Fault) int {
		return cmp.Or(cmp.Compare(a.Page, b.Page), cmp.Compare(a.Line, b.Line))
	})
	return faults, nil
}

// eachFile visits the files that have one of the extensions, leaving out test data, npm's packages and hidden folders.
func eachFile(repository fs.FS, extensions []string, visit func(name, text string) error) error {
	return fs.WalkDir(repository, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		base := entry.Name()
		if entry.IsDir() && (base == "testdata" || base == "node_modules" || strings.HasPrefix(base, ".")) {
			return fs.SkipDir
		}
		if entry.IsDir() || !slices.Contains(extensions, path.Ext(base)) {
			return nil
		}
		data, err := fs.ReadFile(repository, name)
		if err != nil {
			return err
		}
		return visit(name, strings.ReplaceAll(string(data), "\r\n", "\n"))
	})
}
