package main

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"slices"
)

// Go may fuse a product and a sum into one instruction that rounds once, across
// statements, struct fields and inlined calls, and it does on some CPUs only.
// An explicit conversion forbids that. So each product is followed from where
// it is written until something rounds it or it may meet a sum.

// A fate is what becomes of a value. The zero fate is safe.
type fate struct {
	hazard string     // how it may meet a sum
	at     ast.Node   // where it may
	holder *types.Var // or the variable, field or parameter that takes it
}

func hazard(at ast.Node, how string) fate { return fate{hazard: how, at: at} }

// unrounded finds the float products that could feed a sum.
func (s *source) unrounded() []finding {
	reads := s.reads()
	var found []finding
	for _, n := range s.nodes {
		first, ok := s.product(n)
		if !ok {
			continue
		}
		last := follow(first, reads, map[*types.Var]bool{})
		if last.hazard == "" {
			continue
		}
		route := last.hazard
		if first.holder != nil {
			route = fmt.Sprintf("held in %s, then %s at %s", first.holder.Name(), route, s.at(last.at, "").where())
		}
		found = append(found, s.at(n, "unrounded product %s is %s: wrap it in float64()", text(n), route))
	}
	return found
}

// follow returns the first hazard that a value reaches through its holders.
func follow(f fate, reads map[*types.Var][]fate, seen map[*types.Var]bool) fate {
	if f.holder == nil || seen[f.holder] {
		return f
	}
	seen[f.holder] = true
	for _, read := range reads[f.holder] {
		if last := follow(read, reads, seen); last.hazard != "" {
			return last
		}
	}
	return fate{}
}

// product returns the fate of n if it multiplies floats at run time. The
// compiler may turn division by a constant into multiplication.
func (s *source) product(n ast.Node) (fate, bool) {
	switch n := n.(type) {
	case *ast.BinaryExpr:
		if (n.Op == token.MUL || n.Op == token.QUO && s.isConstant(n.Y)) && s.isFloat(n) && !s.isConstant(n) {
			return s.fateOf(n), true
		}
	case *ast.AssignStmt:
		if (n.Tok == token.MUL_ASSIGN || n.Tok == token.QUO_ASSIGN && s.isConstant(n.Rhs[0])) && s.isFloat(n.Lhs[0]) {
			return s.storedIn(n.Lhs[0]), true
		}
	}
	return fate{}, false
}

// reads returns, for each variable, field and parameter, the fate of its value
// at every place that reads it.
func (s *source) reads() map[*types.Var][]fate {
	reads := map[*types.Var][]fate{}
	for _, n := range s.nodes {
		switch n := n.(type) {
		case *ast.Ident:
			v, ok := s.named(n).(*types.Var)
			switch {
			case !ok:
			case s.Uses[n] != nil:
				reads[v] = append(reads[v], s.fateOf(n))
			case v.Kind() == types.ResultVar:
				reads[v] = append(reads[v], hazard(n, "returned"))
			}
		case *ast.CallExpr: // converting a struct copies it field by field
			if !s.Types[n.Fun].IsType() {
				continue
			}
			from, to := structOf(s.TypeOf(n.Args[0])), structOf(s.TypeOf(n))
			for i := 0; from != nil && to != nil && i < from.NumFields(); i++ {
				field := from.Field(i).Origin()
				reads[field] = append(reads[field], s.heldBy(to.Field(i), n))
			}
		}
	}
	return reads
}

// fateOf returns what the code around e does with its value.
func (s *source) fateOf(e ast.Expr) fate {
	switch p := s.parents[e].(type) {
	case *ast.ParenExpr:
		return s.fateOf(p)
	case *ast.SelectorExpr:
		if p.Sel == e {
			return s.fateOf(p)
		}
	case *ast.UnaryExpr:
		if p.Op == token.AND {
			return hazard(p, "reached through a pointer")
		}
		return s.fateOf(p)
	case *ast.BinaryExpr:
		return s.operand(p, p.Op, p.X, p.Y)
	case *ast.IncDecStmt:
		return hazard(p, "summed")
	case *ast.AssignStmt:
		if p.Tok != token.ASSIGN && p.Tok != token.DEFINE {
			return s.operand(p, p.Tok, p.Lhs[0], p.Rhs[0])
		}
		if i := slices.Index(p.Rhs, e); i >= 0 {
			return s.storedIn(p.Lhs[i])
		}
		return fate{} // overwritten, not read
	case *ast.ValueSpec:
		return s.storedIn(p.Names[slices.Index(p.Values, e)])
	case *ast.KeyValueExpr:
		switch {
		case structOf(s.TypeOf(s.parents[p].(ast.Expr))) == nil:
			return hazard(p, "stored in an element")
		case p.Value == e:
			return s.storedIn(p.Key)
		}
		return fate{} // the field's name
	case *ast.CompositeLit:
		if fields := structOf(s.TypeOf(p)); fields != nil {
			return s.heldBy(fields.Field(slices.Index(p.Elts, e)), e)
		}
		return hazard(p, "stored in an element")
	case *ast.CallExpr:
		if i := slices.Index(p.Args, e); i >= 0 {
			return s.argument(p, i)
		}
	case *ast.SwitchStmt, *ast.CaseClause:
		return fate{} // compared
	case *ast.ReturnStmt:
		return hazard(p, "returned")
	}
	return hazard(e, "used where it cannot be followed")
}

// operand returns the fate of x and y in "x op y".
func (s *source) operand(at ast.Node, op token.Token, x, y ast.Expr) fate {
	// The compiler drops a factor of ±1, and rewrites x*2 as x+x.
	vanishes := false
	switch op {
	case token.ADD, token.SUB, token.ADD_ASSIGN, token.SUB_ASSIGN:
		return hazard(at, "summed")
	case token.MUL, token.MUL_ASSIGN:
		vanishes = s.hasMagnitude(x, 1, 2) || s.hasMagnitude(y, 1, 2)
	case token.QUO, token.QUO_ASSIGN:
		vanishes = s.hasMagnitude(y, 1, 0.5)
	}
	if vanishes {
		return hazard(at, "scaled by 1 or 2, which compiles to a copy or a sum")
	}
	return fate{}
}

// argument returns the fate of a call's i-th argument.
func (s *source) argument(call *ast.CallExpr, i int) fate {
	if s.Types[call.Fun].IsType() && canBe(s.TypeOf(call), basic(types.IsNumeric)) {
		return fate{}
	}
	if s.calls(call, "min", "max") {
		return s.fateOf(call)
	}
	fn, ok := s.callee(call).(*types.Func)
	if !ok || fn.Pkg() == nil {
		return hazard(call, "passed to "+text(call.Fun))
	}
	if fn.Pkg().Path() == "math" {
		return fate{}
	}
	sig := fn.Signature()
	if sig.Recv() != nil && types.IsInterface(sig.Recv().Type()) {
		return hazard(call, "passed through an interface")
	}
	if sel, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok && s.Types[sel.X].IsType() {
		i-- // T.Method(receiver, …)
	}
	if i < 0 || sig.Variadic() && i >= sig.Params().Len()-1 {
		return hazard(call, "passed to "+text(call.Fun))
	}
	return s.heldBy(sig.Params().At(i), call)
}

// storedIn returns the fate of a value that is assigned to target.
func (s *source) storedIn(target ast.Expr) fate {
	if text(target) == "_" {
		return fate{}
	}
	if v, ok := s.named(target).(*types.Var); ok {
		return s.heldBy(v, target)
	}
	return hazard(target, "stored in an element or through a pointer")
}

func (s *source) heldBy(v *types.Var, at ast.Node) fate {
	switch {
	case !s.module.inCore(v.Pkg().Path()):
		return hazard(at, "handed to package "+v.Pkg().Name())
	case !canBe(v.Type(), basic(types.IsFloat)):
		return hazard(at, "passed through an interface")
	}
	return fate{holder: v.Origin()}
}

func (s *source) isFloat(e ast.Expr) bool { return canBe(s.TypeOf(e), basic(types.IsFloat)) }

func (s *source) isConstant(e ast.Expr) bool { return s.Types[e].Value != nil }

func (s *source) hasMagnitude(e ast.Expr, magnitudes ...float64) bool {
	if !s.isConstant(e) {
		return false
	}
	value, _ := constant.Float64Val(constant.Real(s.Types[e].Value))
	return slices.Contains(magnitudes, math.Abs(value))
}

// structOf returns the struct that t is or points to, or nil.
func structOf(t types.Type) *types.Struct {
	if p, ok := t.Underlying().(*types.Pointer); ok {
		t = p.Elem()
	}
	fields, _ := t.Underlying().(*types.Struct)
	return fields
}

// text returns an expression, or an assignment such as x *= y, as written.
func text(n ast.Node) string {
	if a, ok := n.(*ast.AssignStmt); ok {
		return fmt.Sprint(text(a.Lhs[0]), " ", a.Tok, " ", text(a.Rhs[0]))
	}
	return types.ExprString(n.(ast.Expr))
}
