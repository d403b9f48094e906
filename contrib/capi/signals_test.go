//go:build linux

package capi_test

import (
	"path/filepath"
	"slices"
	"testing"
)

// The program installs its handlers before the library loads, or after.
func TestAProgramsSignalHandlersRunOnItsOwnStacks(t *testing.T) {
	cc := compiler(t)
	library := buildLibrary(t, "./libracekit")
	program := filepath.Join(filepath.Dir(library), "signals")
	flags := []string{"-Wall", "-Wextra", "-Werror", "-pthread", "-I.", "-o", program, "testdata/signals/main.c", "-ldl"}
	run(t, cc[0], slices.Concat(cc[1:], flags)...)
	for _, order := range []string{"early", "late"} {
		t.Run(order, func(t *testing.T) { run(t, program, library, order) })
	}
}
