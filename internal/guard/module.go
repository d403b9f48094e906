package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
)

// A module is the code under guard.
type module struct {
	Path, Dir string
	packages  []listed
}

// listed is what go list says about a package.
type listed struct {
	ImportPath, Dir, Export   string
	GoFiles, IgnoredGoFiles   []string
	CgoFiles, SFiles          []string
	TestGoFiles, XTestGoFiles []string
}

// loadModule lists the module that holds dir.
func loadModule(dir string) (*module, error) {
	out, err := goOutput(dir, "list", "-m", "-json")
	if err != nil {
		return nil, err
	}
	m := new(module)
	if err := json.Unmarshal(out, m); err != nil {
		return nil, fmt.Errorf("reading go list -m: %w", err)
	}
	m.packages, err = m.list("-e", "./...")
	return m, err
}

func (m *module) list(args ...string) ([]listed, error) {
	out, err := goOutput(m.Dir, append([]string{"list", "-json"}, args...)...)
	if err != nil {
		return nil, err
	}
	var packages []listed
	for dec := json.NewDecoder(bytes.NewReader(out)); dec.More(); {
		var p listed
		if err := dec.Decode(&p); err != nil {
			return nil, fmt.Errorf("reading go list: %w", err)
		}
		packages = append(packages, p)
	}
	return packages, nil
}

// folder returns where an import path lies in the module, "" being its root,
// and whether it does.
func (m *module) folder(importPath string) (string, bool) {
	if !within(importPath, m.Path) {
		return "", false
	}
	return strings.TrimPrefix(importPath[len(m.Path):], "/"), true
}

func (m *module) inCore(importPath string) bool {
	folder, ok := m.folder(importPath)
	return ok && isCore(folder)
}

// core returns the import paths of the deterministic core.
func (m *module) core() []string {
	var paths []string
	for _, p := range m.packages {
		if m.inCore(p.ImportPath) && len(p.GoFiles) > 0 {
			paths = append(paths, p.ImportPath)
		}
	}
	return paths
}

// relative shortens the name of a file that lies in the module.
func (m *module) relative(file string) string {
	return strings.TrimPrefix(filepath.ToSlash(filepath.Clean(file)), filepath.ToSlash(m.Dir)+"/")
}

// within reports whether path is root or lies below it.
func within(path, root string) bool {
	return path == root || strings.HasPrefix(path, root+"/")
}

func goCommand(dir string, env []string, args ...string) *exec.Cmd {
	cmd := exec.Command("go", args...)
	cmd.Dir = dir
	cmd.Env = append(append(cmd.Environ(), "GOWORK=off"), env...)
	return cmd
}

func goOutput(dir string, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := goCommand(dir, nil, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s: %w\n%s", args[0], err, &stderr)
	}
	return out, nil
}
