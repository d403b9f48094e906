package main

import (
	"fmt"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// mayImport holds every top-level folder, and the others that its packages may
// import. Any package but the root may also import internal.
var mayImport = map[string][]string{
	"sim":      nil,
	"internal": {"sim"},
	"track":    {"sim"},
	"physics":  {"sim"},
	"scoring":  {"sim"},
	"race":     {"sim", "track", "physics", "scoring"},
	"ai":       {"sim", "track", "physics", "race"},
	"drag":     {"sim", "scoring"},
	"lobby":    {"sim", "scoring"},
	"resume":   {"sim", "track", "physics", "scoring", "race"},
	"netplay":  coreFolders,
	"examples": append([]string{"netplay"}, coreFolders...),
	"contrib":  append([]string{"netplay"}, coreFolders...),
	"docs":     nil,
}

var coreFolders = []string{"sim", "track", "physics", "scoring", "race", "ai", "drag", "lobby", "resume"}

// wireForms is part of netplay. It is in internal so that the clients in contrib can import it too.
const wireForms = "internal/wireform"

// worlds is part of race. It is in internal so that a client can move its own car as the race does.
const worlds = "internal/world"

func topOf(folder string) string {
	top, _, _ := strings.Cut(folder, "/")
	return top
}

// isCore reports whether the package in a folder must be pure and deterministic.
func isCore(folder string) bool {
	return !slices.Contains([]string{"netplay", "contrib", "examples"}, topOf(folder)) &&
		!within(folder, "internal/guard") && folder != "internal/hang" && folder != "internal/manual" && folder != wireForms &&
		!strings.HasSuffix(folder, "test") && !strings.HasSuffix(folder, "store")
}

// allowed reports whether the package in one folder may import that in another.
func allowed(from, to string) bool {
	switch {
	case from == "", isCore(from) && !isCore(to):
		return false
	case topOf(to) == "internal":
		return true
	case topOf(from) == "examples" && within(to, "contrib/js"): // which is in the root module
		return true
	case from == "lobby" && topOf(to) == "lobby": // the lobby knows no game
		return false
	case from != "lobby" && topOf(from) == "lobby": // a game composes what it likes
		return slices.Contains(coreFolders, topOf(to))
	case from == worlds:
		return slices.Contains(mayImport["race"], topOf(to))
	case from == wireForms:
		return slices.Contains(coreFolders, topOf(to))
	}
	return topOf(from) == topOf(to) || slices.Contains(mayImport[topOf(from)], topOf(to))
}

// checkLayout checks the top-level folders and the import graph. Tests may
// import what they like.
func checkLayout(m *module) ([]finding, error) {
	entries, err := os.ReadDir(m.Dir)
	if err != nil {
		return nil, err
	}
	var found []finding
	for _, e := range entries {
		name := e.Name()
		if _, known := mayImport[name]; e.IsDir() && !known && !strings.HasPrefix(name, ".") {
			found = append(found, finding{name, 0, "unknown top-level folder"})
		}
	}
	for _, p := range m.packages {
		folder, _ := m.folder(p.ImportPath)
		unchecked := slices.Concat(p.IgnoredGoFiles, p.CgoFiles, p.SFiles)
		for _, name := range slices.Concat(p.GoFiles, unchecked) {
			file := filepath.Join(p.Dir, name)
			switch {
			case strings.HasSuffix(name, "_test.go"):
			case folder == "" && name != "doc.go":
				found = append(found, finding{name, 1, "the root package is doc.go alone"})
			case isCore(folder) && slices.Contains(unchecked, name):
				found = append(found, finding{m.relative(file), 1, "the core is the same Go on every platform"})
			case strings.HasSuffix(name, ".go"):
				crossed, err := checkImports(m, folder, file)
				if err != nil {
					return nil, err
				}
				found = append(found, crossed...)
			}
		}
	}
	return found, nil
}

func checkImports(m *module, from, file string) ([]finding, error) {
	fset := token.NewFileSet()
	parsed, err := parser.ParseFile(fset, file, nil, parser.ImportsOnly)
	if err != nil {
		return nil, err
	}
	var found []finding
	for _, spec := range parsed.Imports {
		if to, ours := m.folder(importPath(spec)); ours && !allowed(from, to) {
			problem := fmt.Sprintf("package %s may not import %s", parsed.Name, to)
			found = append(found, finding{m.relative(file), fset.Position(spec.Pos()).Line, problem})
		}
	}
	return found, nil
}
