// Guard checks that the deterministic core computes the same bits on every
// CPU, and that no header hides a change. Run it from anywhere in the module:
//
//	go run ./internal/guard source   # also part of go test ./...
//	go run ./internal/guard fused
//	go run ./internal/guard targets  # needs qemu-user and node
//	go run ./internal/guard headers  # also part of go test ./...
//
// The source guard reads the code for products that may fuse with a sum, for
// calls whose results vary, and for imports that cross a boundary. The fused
// guard searches the compiler's output for fused multiply-add instructions.
// The targets guard runs every test named TestPinned… on amd64 v1 and v3, 386,
// arm64 and js/wasm. The headers guard reads every module for an if, switch or
// for whose header changes an outer variable or has a call as a statement.
//
// The core is every package except netplay, contrib, examples, internal/wireform, this one, and
// those whose names end in "test" or "store".
//
// The first three are tested on the modules in testdata, one with planted violations
// and its clean twin. The tests that cross-compile need -tags crossarch.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
)

// A guard returns what it finds wrong with a module, or an error when it could
// not look.
type guard func(*module) ([]finding, error)

var guards = map[string]guard{
	"source":  checkSource,
	"headers": checkHeaders,
	"fused":   checkFused,
	"targets": func(m *module) ([]finding, error) { return checkTargets(m, os.Stdout) },
}

func main() {
	if err := run(".", os.Args[1:], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "guard:", err)
		os.Exit(1)
	}
}

func run(dir string, args []string, out io.Writer) error {
	if len(args) != 1 || guards[args[0]] == nil {
		return errors.New("usage: go run ./internal/guard source|fused|targets|headers")
	}
	m, err := loadModule(dir)
	if err != nil {
		return err
	}
	found, err := guards[args[0]](m)
	for _, f := range found {
		fmt.Fprintln(out, f)
	}
	if err != nil {
		return err
	}
	if len(found) > 0 {
		return fmt.Errorf("%s: %d to fix", args[0], len(found))
	}
	fmt.Fprintf(out, "guard %s: ok\n", args[0])
	return nil
}
