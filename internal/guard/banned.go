package main

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

var (
	// Packages that the core does not import, nor any below them.
	impureImports = strings.Fields("os net log syscall io/fs io/ioutil crypto/rand hash/maphash math/cmplx")

	// The functions of math that are exact or correctly rounded.
	portableMath = strings.Fields(`Sqrt Abs Floor Ceil Trunc Round RoundToEven Mod Modf Copysign
		Float64bits Float64frombits Float32bits Float32frombits Frexp Ldexp Nextafter
		Inf NaN IsInf IsNaN Signbit`)

	// What math/rand/v2 offers that depends on neither the size of int nor math.Exp.
	portableRandFuncs   = strings.Fields("New NewPCG")
	portableRandMethods = strings.Fields(`Uint64 Uint32 Int64 Int32 IntN UintN Uint64N Uint32N Int64N Int32N
		Float64 Perm Shuffle Seed AppendBinary MarshalBinary UnmarshalBinary`)

	clockFuncs = strings.Fields("Now Since Until Sleep After AfterFunc Tick NewTimer NewTicker")
)

// banned finds what makes the core impure or its results vary.
func (s *source) banned() []finding {
	var found []finding
	for _, n := range s.nodes {
		if problem := s.ban(n); problem != "" {
			found = append(found, s.at(n, "%s", problem))
		}
		for _, target := range s.written(n) {
			if v := s.global(target); v != nil {
				found = append(found, s.at(n, "write to package-level variable %s: keep state in a struct", v.Name()))
			}
		}
	}
	return found
}

func (s *source) ban(n ast.Node) string {
	switch n := n.(type) {
	case *ast.ImportSpec:
		path := importPath(n)
		if path == "math/rand" {
			return "import of math/rand: draw from a stream of package sim"
		}
		if slices.ContainsFunc(impureImports, func(root string) bool { return within(path, root) }) {
			return "import of " + path + ": the core has no I/O, logging or unportable results"
		}
	case *ast.GoStmt:
		return "go statement: the core starts no goroutine"
	case *ast.RangeStmt:
		if canBe(s.TypeOf(n.X), func(t types.Type) bool { _, ok := t.(*types.Map); return ok }) {
			return "range over a map: range over slices.Sorted(maps.Keys(m))"
		}
	case *ast.CallExpr:
		if s.calls(n, "print", "println") {
			return text(n.Fun) + " does I/O"
		}
	case *ast.Ident:
		if fn, ok := s.Uses[n].(*types.Func); ok && fn.Pkg() != nil {
			if why := s.banFunc(fn, n); why != "" {
				return fn.Pkg().Name() + "." + fn.Name() + " " + why
			}
		}
	}
	return ""
}

// banFunc says why the core may not mention fn, or returns "".
func (s *source) banFunc(fn *types.Func, use *ast.Ident) string {
	path, name := fn.Pkg().Path(), fn.Name()
	if fn.Signature().Recv() != nil {
		if path == "math/rand/v2" && !slices.Contains(portableRandMethods, name) {
			return "differs between CPUs"
		}
		return ""
	}
	switch {
	case path == "math" && !slices.Contains(portableMath, name):
		return "is not known to be the same on every CPU: use package sim or a builtin"
	case path == "math/rand/v2" && !slices.Contains(portableRandFuncs, name):
		return "is global or unportable: draw from a stream of package sim"
	case path == "time" && slices.Contains(clockFuncs, name):
		return "uses the clock: take the time from the caller"
	case path == "fmt" && (strings.HasPrefix(name, "Print") || strings.HasPrefix(name, "Scan")):
		return "does I/O"
	case path == "maps" && (name == "Keys" || name == "Values" || name == "All") && !s.sortedAtOnce(use):
		return "has a random order: put it directly inside slices.Sorted"
	}
	return ""
}

// sortedAtOnce reports whether the function is called as slices.Sorted's argument.
func (s *source) sortedAtOnce(use *ast.Ident) bool {
	n := ast.Node(use)
	for n != nil {
		if call, ok := n.(*ast.CallExpr); ok {
			return s.callee(call) == s.named(use) && s.calls(s.parents[call], "slices.Sorted")
		}
		n = s.parents[n]
	}
	return false
}

// written returns the expressions that n changes.
func (s *source) written(n ast.Node) []ast.Expr {
	switch n := n.(type) {
	case *ast.AssignStmt:
		return n.Lhs
	case *ast.IncDecStmt:
		return []ast.Expr{n.X}
	case *ast.RangeStmt:
		if n.Tok == token.ASSIGN {
			return []ast.Expr{n.Key, n.Value}
		}
	case *ast.CallExpr:
		if s.calls(n, "clear", "copy", "delete") {
			return n.Args[:1]
		}
	}
	return nil
}

// global returns the package-level variable that e is, or is part of, or nil.
func (s *source) global(e ast.Expr) *types.Var {
	if v, ok := s.named(e).(*types.Var); ok && v.Kind() == types.PackageVar {
		return v
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		return s.global(e.X)
	case *ast.IndexExpr:
		return s.global(e.X)
	case *ast.SliceExpr:
		return s.global(e.X)
	case *ast.StarExpr:
		return s.global(e.X)
	}
	return nil
}

func importPath(spec *ast.ImportSpec) string { return strings.Trim(spec.Path.Value, "\"`") }
