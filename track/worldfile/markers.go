package worldfile

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
	"github.com/racekit-go/racekit/track/internal/scene"
)

// marker is an object that is a part of the route, with a name such as "route_line.004 gap".
type marker struct {
	*scene.Object
	kind    string
	numbers []int // in its name, by which those of a kind are put in order
	gap     bool
}

var (
	markerKinds = []string{"line", "finish", "branch", "gate", "grid", "respawn"}
	wordPattern = regexp.MustCompile(`\p{Lu}+\p{Ll}*|\p{Ll}+|[0-9]+`)
)

// wordsOf returns the words and the numbers in a name, in lower case. A capital after a small letter begins a word.
func wordsOf(name string) []string {
	const longest = 256 // bytes that are looked at
	words := wordPattern.FindAllString(name[:min(len(name), longest)], -1)
	for i, word := range words {
		words[i] = strings.ToLower(word)
	}
	return words
}

func isRouteName(name string) bool {
	return strings.EqualFold(name[:min(len(name), len("route"))], "route")
}

func markerOf(o *scene.Object) (marker, bool) {
	if !isRouteName(o.Name) {
		return marker{}, false
	}
	words := wordsOf(o.Name)
	if len(words) < 2 || words[0] != "route" || !slices.Contains(markerKinds, words[1]) {
		return marker{}, false
	}
	m := marker{Object: o, kind: words[1], gap: slices.Contains(words, "gap")}
	for _, word := range words[2:] {
		if number, err := strconv.Atoi(word); err == nil {
			m.numbers = append(m.numbers, number)
		}
	}
	return m, true
}

// parseScene reads a glTF or GLB file, and takes the route from its markers.
func (f *file) parseScene(data []byte, side func(name string) ([]byte, error)) ([]*scene.Object, error) {
	objects, err := scene.Read(data, side)
	if err != nil {
		return nil, err
	}
	f.route.Axes.YUp, f.surfaces.byWords = true, true
	markers, err := findMarkers(objects)
	if err != nil {
		return nil, err
	}
	branches := map[int][]track.RoutePoint{}
	var finish []track.RoutePoint
	for _, m := range markers {
		points, open, err := f.pointsOf(m)
		if err != nil {
			return nil, fmt.Errorf("%.60q: %w", m.Name, err)
		}
		switch m.kind {
		case "line":
			f.route.Line, f.open = append(f.route.Line, points...), open && len(f.route.Line) == 0
		case "finish":
			finish = append(finish, points...)
		case "branch":
			if len(points) > 1 { // a curve, which is a whole branch
				f.route.Branches = append(f.route.Branches, points)
			} else if len(m.numbers) > 0 {
				branches[m.numbers[0]] = append(branches[m.numbers[0]], points...)
			} else {
				return nil, check.Invalid(`%.60q needs the number of its branch and its own, as in "route_branch1.003"`, m.Name)
			}
		case "gate":
			f.route.Gates = append(f.route.Gates, points...)
		case "grid":
			f.route.Grid = append(f.route.Grid, points...)
		case "respawn":
			f.route.Respawns = append(f.route.Respawns, points...)
		}
	}
	for _, number := range slices.Sorted(maps.Keys(branches)) {
		f.route.Branches = append(f.route.Branches, branches[number])
	}
	if len(f.route.Line) < 2 {
		return nil, check.Invalid(`it has no route: add a curve called "route_line" and export loose edges, or empties called "route_line.001" and so on`)
	}
	f.route.Line, f.open = append(f.route.Line, finish...), f.open || len(finish) > 0
	return objects, nil
}

// findMarkers returns those among some objects, in the order of their numbers.
func findMarkers(objects []*scene.Object) ([]marker, error) {
	var markers []marker
	for _, o := range objects {
		m, isMarker := markerOf(o)
		switch {
		case isMarker && (o.Leaf || len(o.Parts) > 0 || len(m.numbers) > 0): // and is not a mere group of markers
			markers = append(markers, m)
		case o.Leaf && len(o.Parts) == 0 && isRouteName(o.Name) && len(wordsOf(o.Name)) > 1:
			return nil, check.Invalid(`%.60q is no part of a route: after "route" comes one of %s`, o.Name, strings.Join(markerKinds, ", "))
		}
	}
	compare := func(a, b marker) int {
		return cmp.Or(cmp.Compare(a.kind, b.kind), slices.Compare(a.numbers, b.numbers))
	}
	slices.SortStableFunc(markers, compare)
	for i := 1; i < len(markers); i++ {
		if a, b := markers[i-1], markers[i]; compare(a, b) == 0 && a.kind != "gate" && a.kind != "respawn" && len(a.Parts) == 0 {
			return nil, check.Invalid("%.60q and %.60q have the same number, so their order is unknown", a.Name, b.Name)
		}
	}
	return markers, nil
}

// pointsOf returns the points along a marker that is a curve, and whether that has two ends, or else the marker's own place.
func (f *file) pointsOf(m marker) (points []track.RoutePoint, open bool, err error) {
	var c chain
	for _, part := range m.Parts {
		for from, to := range part.Lines(m.Placement) {
			if m.kind != "line" && m.kind != "branch" || len(c.next) > maxItems {
				break
			}
			c.link(from, to)
		}
	}
	f.points += max(len(c.next), 1)
	if f.points > maxItems {
		return nil, false, check.Invalid("the route has more than %d points", maxItems)
	}
	if len(c.next) == 0 {
		return []track.RoutePoint{m.point()}, false, nil
	}
	places, open, err := c.walk()
	for _, place := range places {
		points = append(points, track.RoutePoint{Pos: place, Width: m.Width})
	}
	return points, open, err
}

// point returns the place of a marker. If it has been scaled it is as wide as it is drawn, and if it has been tilted its up is the road's.
func (m marker) point() track.RoutePoint {
	const upright = 0.9998 // the cosine of 1°
	p := track.RoutePoint{Pos: m.Placement.Origin, Width: m.Width, Gap: m.gap}
	if p.Width == 0 && m.Scaled {
		p.Width = float64(2 * m.Placement.X.Len())
	}
	if up := m.Placement.Y; up.Y < upright*up.Len() {
		p.Up = up.Unit()
	}
	return p
}

// chain is lines that meet end to end, in any order.
type chain struct {
	first sim.Vec3
	next  map[sim.Vec3][]sim.Vec3 // the neighbours of each point
	forks bool
}

func (c *chain) link(from, to sim.Vec3) {
	if c.next == nil {
		c.first, c.next = from, map[sim.Vec3][]sim.Vec3{}
	}
	if from != to && !c.forks && !slices.Contains(c.next[from], to) {
		c.next[from], c.next[to] = append(c.next[from], to), append(c.next[to], from)
		c.forks = len(c.next[from]) > 2 || len(c.next[to]) > 2
	}
}

// walk returns the points in the direction of the first line, from its start if they make a ring.
func (c *chain) walk() (points []sim.Vec3, open bool, err error) {
	follow := func(way int) (points []sim.Vec3, ring bool) {
		if way >= len(c.next[c.first]) {
			return nil, false
		}
		last, at := c.first, c.next[c.first][way]
		for at != c.first {
			points = append(points, at)
			onward := slices.IndexFunc(c.next[at], func(p sim.Vec3) bool { return p != last })
			if onward < 0 {
				return points, false
			}
			last, at = at, c.next[at][onward]
		}
		return points, true
	}
	if !c.forks {
		ahead, ring := follow(0)
		if !ring {
			points, _ = follow(1)
			slices.Reverse(points)
		}
		points, open = slices.Concat(points, []sim.Vec3{c.first}, ahead), !ring
	}
	return points, open, check.That(len(points) == len(c.next), "its lines must make one curve, with no forks or breaks")
}
