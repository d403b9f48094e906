// Peers runs the pack scene in racekit and in two general physics engines, in turn, and
// prints the ratios of their medians. From the project's root:
//
//	go run -C internal/peers .
//
// Jolt needs g++, micromamba and an x86-64 Linux machine with AVX2. Without them, pass -jolt=false.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"text/tabwriter"
)

// The scene's size, which jolt/pack.cpp is compiled with too.
const cars, warmUp, steps = 8, 600, 20_000

// figure is the outcome of one run.
type figure struct{ nanoseconds, contacts float64 }

type contender struct {
	name string
	run  func() (figure, error)
	peer *contender // that it is compared with
	runs []figure
}

func (c *contender) median() figure {
	slices.SortFunc(c.runs, func(a, b figure) int { return cmp.Compare(a.nanoseconds, b.nanoseconds) })
	return c.runs[len(c.runs)/2]
}

func main() {
	rounds := flag.Int("rounds", 9, "how many times to run each")
	withJolt := flag.Bool("jolt", true, "compare the car with Jolt")
	flag.Parse()
	if err := compare(max(*rounds, 1), *withJolt); err != nil {
		fmt.Fprintln(os.Stderr, "peers:", err)
		os.Exit(1)
	}
}

func compare(rounds int, withJolt bool) error {
	box2d := &contender{name: "Box2D", run: runBox2D}
	field := []*contender{box2d, ours("physics", "TruckPack", box2d), ours("race", "RaceTick", box2d)}
	if withJolt {
		program, err := buildJolt()
		if err != nil {
			return err
		}
		jolt := &contender{name: "Jolt", run: func() (figure, error) { return measure(exec.Command(program)) }}
		field = append(field, jolt, ours("physics", "CarPack", jolt))
	}
	for round := range rounds {
		fmt.Fprintf(os.Stderr, "\rround %d of %d", round+1, rounds)
		for _, c := range field {
			f, err := c.run()
			if err != nil {
				return fmt.Errorf("%s: %w", c.name, err)
			}
			c.runs = append(c.runs, f)
		}
	}

	fmt.Fprintln(os.Stderr)
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\tns/car-step\tcontacts/step\t")
	for _, c := range field {
		contacts, ratio := "", ""
		if c.median().contacts > 0 {
			contacts = fmt.Sprintf("%.1f", c.median().contacts)
		}
		if c.peer != nil {
			ratio = fmt.Sprintf("%.1f times as fast as %s", c.peer.median().nanoseconds/c.median().nanoseconds, c.peer.name)
		}
		fmt.Fprintf(table, "%s\t%.0f\t%s\t%s\n", c.name, c.median().nanoseconds, contacts, ratio)
	}
	return table.Flush()
}

// ours is one of racekit's own benchmarks, over ten whole scenes.
func ours(pkg, benchmark string, peer *contender) *contender {
	return &contender{name: benchmark, peer: peer, run: func() (figure, error) {
		return measure(exec.Command("go", "test", "-C", "../..", "-run=^$", "-bench=^Benchmark"+benchmark+"$", fmt.Sprintf("-benchtime=%dx", 10*steps), "./"+pkg))
	}}
}

var metric = regexp.MustCompile(`([0-9.]+) (ns/car-step|contacts/step)`)

// measure runs a program that prints its figures as a Go benchmark does.
func measure(program *exec.Cmd) (f figure, err error) {
	output, err := program.CombinedOutput()
	for _, found := range metric.FindAllSubmatch(output, -1) {
		if value, _ := strconv.ParseFloat(string(found[1]), 64); string(found[2]) == "ns/car-step" {
			f.nanoseconds = value
		} else {
			f.contacts = value
		}
	}
	if err != nil || f.nanoseconds == 0 {
		return f, fmt.Errorf("%v gave no figure (%w):\n%s", program, err, output)
	}
	return f, nil
}
