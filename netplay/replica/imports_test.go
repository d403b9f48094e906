package replica_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestItImportsNoLobbySocketOrCipher(t *testing.T) {
	listed, err := exec.Command("go", "list", "-deps", ".").Output()
	require.NoError(t, err)
	packages := strings.Fields(string(listed))
	require.Contains(t, packages, "github.com/racekit-go/racekit/race")
	for _, path := range packages {
		assert.NotRegexp(t, `^crypto|^net$|^net/http|/racekit/(lobby|ai|resume|netplay/(host|session|ws|client))\b`, path)
	}
}

func TestItHasNoClockOrGoroutine(t *testing.T) {
	names := slices.DeleteFunc(must(filepath.Glob("*.go")), func(name string) bool { return strings.HasSuffix(name, "_test.go") })
	require.NotEmpty(t, names)
	for _, name := range names {
		ast.Inspect(must(parser.ParseFile(token.NewFileSet(), name, nil, 0)), func(node ast.Node) bool {
			switch n := node.(type) {
			case *ast.GoStmt, *ast.ChanType:
				t.Errorf("%s has a goroutine or a channel", name)
			case *ast.ImportSpec:
				assert.NotRegexp(t, `^"(os|sync|context|math/rand|crypto/rand)\b`, n.Path.Value, name)
			case *ast.SelectorExpr:
				if from, ok := n.X.(*ast.Ident); ok && from.Name == "time" {
					assert.Contains(t, []string{"Duration", "Millisecond", "Second", "Minute"}, n.Sel.Name, name)
				}
			}
			return true
		})
	}
}
