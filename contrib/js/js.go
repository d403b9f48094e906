// Package js serves racekit's JavaScript client from Go, with no need for Node. The same folder is
// the npm package. docs/javascript.md is the manual, and package wasm is the client's other half.
package js

import (
	"context"
	"embed"
	"io/fs"
	"os/exec"
)

//go:embed src
var files embed.FS

// Modules returns the client's ES modules, to serve from one folder. A page imports index.js, or thin/index.js for the thin client.
func Modules() fs.FS {
	modules, _ := fs.Sub(files, "src") // which fails only for a malformed name
	return modules
}

// Stock is the main package of the WebAssembly that has racekit's own vehicles and rules.
const Stock = "github.com/racekit-go/racekit/contrib/js/wasm/stock"

// BuildCommand returns the go command that builds a main package, such as [Stock], into a file of
// WebAssembly for the client. Run it in a module that has the package.
func BuildCommand(ctx context.Context, main, file string) *exec.Cmd {
	const module = "github.com/racekit-go/racekit"
	build := exec.CommandContext(ctx, "go", "build", "-buildmode=c-shared", "-buildvcs=false", "-trimpath",
		"-tags=racekit_nojson", "-gcflags=all=-l", "-ldflags=-s", // no JSON, inlining or symbols, for a small download
		"-gcflags="+module+"/internal/sha256=",                             // but for the hash of a mesh,
		"-gcflags="+module+"/sim/...=", "-gcflags="+module+"/physics/...=", // and the vector arithmetic that a rollback spends its time in
		"-gcflags="+module+"/internal/impact=", "-gcflags="+module+"/internal/world=",
		"-o", file, "--", main)
	build.Env = append(build.Environ(), "GOOS=wasip1", "GOARCH=wasm", "CGO_ENABLED=0")
	return build
}
