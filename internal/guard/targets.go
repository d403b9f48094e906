package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// A target is a platform on which the core must compute the same bits.
type target struct {
	name, goos, goarch string
	level              string   // GOAMD64
	fuses              bool     // whether the compiler emits fused multiply-adds
	nativeOn           []string // the architectures that run it unaided
	emulator           string   // what runs it elsewhere
}

var targets = []target{
	{name: "amd64 v1", goos: "linux", goarch: "amd64", level: "v1", nativeOn: []string{"amd64"}, emulator: "qemu-x86_64"},
	{name: "amd64 v3", goos: "linux", goarch: "amd64", level: "v3", fuses: true, nativeOn: []string{"amd64"}, emulator: "qemu-x86_64"},
	{name: "386", goos: "linux", goarch: "386", nativeOn: []string{"amd64", "386"}, emulator: "qemu-i386"},
	{name: "arm64", goos: "linux", goarch: "arm64", fuses: true, nativeOn: []string{"arm64"}, emulator: "qemu-aarch64"},
	{name: "js/wasm", goos: "js", goarch: "wasm", emulator: "node"},
}

var (
	pinnedDeclared = regexp.MustCompile(`(?m)^func TestPinned`)
	pinnedPassed   = regexp.MustCompile(`(?m)^--- PASS: TestPinned`)
)

func (t target) env() []string {
	return []string{"CGO_ENABLED=0", "GOOS=" + t.goos, "GOARCH=" + t.goarch, "GOAMD64=" + t.level}
}

// runner returns the value of go test's -exec flag.
func (t target) runner(m *module) (string, error) {
	if runtime.GOOS == t.goos && slices.Contains(t.nativeOn, runtime.GOARCH) {
		return "", nil
	}
	if _, err := exec.LookPath(t.emulator); err != nil {
		return "", fmt.Errorf("running %s needs qemu-user and node on Linux: %w", t.name, err)
	}
	if t.goarch != "wasm" {
		return t.emulator, nil
	}
	root, err := goOutput(m.Dir, "env", "GOROOT")
	script := filepath.Join(strings.TrimSpace(string(root)), "lib", "wasm", "go_js_wasm_exec")
	return "bash '" + script + "'", err
}

// checkTargets runs the pinned tests on every target, and logs its progress.
func checkTargets(m *module, log io.Writer) ([]finding, error) {
	packages, err := pinnedPackages(m)
	if err != nil {
		return nil, err
	}
	var found []finding
	for _, t := range targets {
		runner, err := t.runner(m)
		if err != nil {
			return found, err
		}
		args := append([]string{"test", "-v", "-count=1", "-vet=off", "-run=^TestPinned", "-exec=" + runner}, packages...)
		out, err := goCommand(m.Dir, t.env(), args...).CombinedOutput()
		switch passed := len(pinnedPassed.FindAll(out, -1)); {
		case err != nil:
			found = append(found, finding{t.name, 0, fmt.Sprintf("pinned tests failed: %v\n%s", err, bytes.TrimSpace(out))})
		case passed == 0:
			found = append(found, finding{t.name, 0, "no pinned test ran"})
		default:
			fmt.Fprintf(log, "%s: pinned tests ok (%d)\n", t.name, passed)
		}
	}
	return found, nil
}

// pinnedPackages returns the packages that have a pinned test. The others need
// not build on every target, as a store that maps files does not on js/wasm.
func pinnedPackages(m *module) ([]string, error) {
	var paths []string
	for _, p := range m.packages {
		for _, name := range slices.Concat(p.TestGoFiles, p.XTestGoFiles, p.IgnoredGoFiles) {
			code, err := os.ReadFile(filepath.Join(p.Dir, name))
			if err != nil {
				return nil, err
			}
			if pinnedDeclared.Match(code) {
				paths = append(paths, p.ImportPath)
				break
			}
		}
	}
	if len(paths) == 0 {
		return nil, errors.New("no package has a test named TestPinned…")
	}
	return paths, nil
}
