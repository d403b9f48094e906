package main

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"
)

// fusedInstruction matches the file, line and name of a fused multiply-add in
// the compiler's listing: FMADDD or FNMSUBS on arm64, VFMADD231SD on amd64.
var fusedInstruction = regexp.MustCompile(`\((.+):(\d+)\)\t(V?FN?M(?:ADD|SUB)\w*)\t`)

// checkFused compiles the core for the targets that fuse, and reads the result.
func checkFused(m *module) ([]finding, error) {
	var found []finding
	for _, t := range targets {
		if !t.fuses {
			continue
		}
		// The go command replays the listing of a package that it has cached.
		args := append([]string{"build", "-gcflags=-S"}, m.core()...)
		listing, err := goCommand(m.Dir, t.env(), args...).CombinedOutput()
		if err != nil {
			// Built again without the listing, which would bury the cause.
			cause, _ := goCommand(m.Dir, t.env(), append([]string{"build"}, m.core()...)...).CombinedOutput()
			return nil, fmt.Errorf("building for %s: %w\n%s", t.name, err, cause)
		}
		if !bytes.Contains(listing, []byte(" STEXT ")) {
			return nil, fmt.Errorf("building for %s printed no assembly to search", t.name)
		}
		for row := range bytes.Lines(listing) {
			if !bytes.Contains(row, []byte("MADD")) && !bytes.Contains(row, []byte("MSUB")) {
				continue // listings are long, and this is far cheaper than the pattern
			}
			if match := fusedInstruction.FindStringSubmatch(string(row)); match != nil {
				line, _ := strconv.Atoi(match[2])
				problem := fmt.Sprintf("%s on %s: wrap the product in float64()", match[3], t.name)
				found = append(found, finding{m.relative(match[1]), line, problem})
			}
		}
	}
	return sorted(found), nil
}
