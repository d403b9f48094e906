package main

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"path/filepath"
	"slices"
)

// source is the type-checked core, without its tests.
type source struct {
	*types.Info
	module  *module
	fset    *token.FileSet
	nodes   []ast.Node
	parents map[ast.Node]ast.Node
	checked map[string]*types.Package
	binary  types.Importer
}

func checkSource(m *module) ([]finding, error) {
	layout, err := checkLayout(m)
	if err != nil {
		return nil, err
	}
	s, err := loadSource(m)
	if err != nil {
		return sorted(layout), err
	}
	return sorted(slices.Concat(layout, s.banned(), s.unrounded())), nil
}

// loadSource checks the core from source, so that a field or a parameter is
// the same object in every package, and its dependencies from export data.
func loadSource(m *module) (*source, error) {
	packages, err := m.list(append([]string{"-deps", "-export"}, m.core()...)...)
	if err != nil {
		return nil, err
	}
	s := &source{
		Info: &types.Info{
			Types: map[ast.Expr]types.TypeAndValue{},
			Defs:  map[*ast.Ident]types.Object{},
			Uses:  map[*ast.Ident]types.Object{},
		},
		module:  m,
		fset:    token.NewFileSet(),
		parents: map[ast.Node]ast.Node{},
		checked: map[string]*types.Package{},
	}
	exports := map[string]string{}
	s.binary = importer.ForCompiler(s.fset, "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(exports[path])
	})
	for _, p := range packages { // go list puts dependencies first
		exports[p.ImportPath] = p.Export
		if !m.inCore(p.ImportPath) {
			continue
		}
		if err := s.add(p); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (s *source) add(p listed) error {
	var files []*ast.File
	for _, name := range p.GoFiles {
		file, err := parser.ParseFile(s.fset, filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		files = append(files, file)
		ast.PreorderStack(file, nil, func(n ast.Node, stack []ast.Node) bool {
			if len(stack) > 0 {
				s.nodes = append(s.nodes, n)
				s.parents[n] = stack[len(stack)-1]
			}
			return true
		})
	}
	var err error
	s.checked[p.ImportPath], err = (&types.Config{Importer: s}).Check(p.ImportPath, s.fset, files, s.Info)
	return err
}

// Import implements [types.Importer].
func (s *source) Import(path string) (*types.Package, error) {
	if p, ok := s.checked[path]; ok {
		return p, nil
	}
	return s.binary.Import(path)
}

func (s *source) at(n ast.Node, format string, args ...any) finding {
	pos := s.fset.Position(n.Pos())
	return finding{s.module.relative(pos.Filename), pos.Line, fmt.Sprintf(format, args...)}
}

// named returns the object that e names, as declared rather than as
// instantiated, or nil when e is not a name.
func (s *source) named(e ast.Expr) types.Object {
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		return s.named(e.Sel)
	case *ast.Ident:
		switch obj := s.ObjectOf(e).(type) {
		case *types.Var:
			return obj.Origin()
		case *types.Func:
			return obj.Origin()
		default:
			return obj
		}
	}
	return nil
}

// callee returns the function or builtin that a call names, or nil.
func (s *source) callee(call *ast.CallExpr) types.Object {
	fun := ast.Unparen(call.Fun)
	switch generic := fun.(type) {
	case *ast.IndexExpr:
		fun = generic.X
	case *ast.IndexListExpr:
		fun = generic.X
	}
	switch obj := s.named(fun).(type) {
	case *types.Func, *types.Builtin:
		return obj
	}
	return nil
}

// calls reports whether n calls one of the functions, each named as
// "slices.Sorted" or "min".
func (s *source) calls(n ast.Node, names ...string) bool {
	call, ok := n.(*ast.CallExpr)
	if !ok {
		return false
	}
	switch callee := s.callee(call).(type) {
	case *types.Func:
		return slices.Contains(names, callee.FullName())
	case *types.Builtin:
		return slices.Contains(names, callee.Name())
	}
	return false
}

// canBe reports whether t's underlying type matches or, for a type parameter,
// that of any type which its constraint lists.
func canBe(t types.Type, match func(types.Type) bool) bool {
	switch u := t.Underlying().(type) {
	case *types.Interface:
		return slices.ContainsFunc(slices.Collect(u.EmbeddedTypes()), func(e types.Type) bool { return canBe(e, match) })
	case *types.Union:
		return slices.ContainsFunc(slices.Collect(u.Terms()), func(e *types.Term) bool { return canBe(e.Type(), match) })
	default:
		return match(u)
	}
}

func basic(kind types.BasicInfo) func(types.Type) bool {
	return func(t types.Type) bool {
		b, ok := t.(*types.Basic)
		return ok && b.Info()&kind != 0
	}
}
