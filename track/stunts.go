package track

import (
	"slices"

	"github.com/racekit-go/racekit/sim/mesh"
	"github.com/racekit-go/racekit/track/internal/stunt"
)

// Stunts generates laps with jumps, loops, banked walls, bridges and shortcuts, for cars that move in three dimensions.
// Each is a [Route] with its mesh: a road between barriers, high over a floor that respawns any car that falls to it.
type Stunts struct{}

// Generate returns the track for a seed, in bounded time.
func (Stunts) Generate(seed uint64) (*Track, error) {
	design := stunt.New(seed)
	floor := Grass.Material()
	floor.Reset = true
	materials := stunt.Materials{Road: Tarmac.Material(), Shortcut: Dirt.Material(), Barrier: Kerb.Material(), Floor: floor}
	ground, _, err := mesh.New(slices.Values(design.Triangles(materials)))
	if err != nil {
		return nil, err
	}

	line := routePoints(design.Line)
	route := &Route{Line: line[:len(line)-1]}
	if design.Shortcut != nil {
		route.Branches = [][]RoutePoint{routePoints(design.Shortcut)}
	}
	for _, s := range slices.Concat(design.Line, design.Shortcut) {
		if s.Respawn {
			route.Respawns = append(route.Respawns, RoutePoint{Pos: s.Pos})
		}
	}
	return NewOn(Layout{Route: route}, ground)
}

// routePoints leaves out the stations in the middle of a level straight.
func routePoints(road []stunt.Station) []RoutePoint {
	var points []RoutePoint
	for i, s := range road {
		if i > 0 && i < len(road)-1 {
			const straight = 1e-9 // m²
			before, after := road[i-1], road[i+1]
			alike := func(o stunt.Station) bool { return o.Up == s.Up && o.Width == s.Width && o.Gap == s.Gap }
			if alike(before) && alike(after) && s.Pos.Sub(before.Pos).Cross(after.Pos.Sub(s.Pos)).Len() < straight {
				continue
			}
		}
		points = append(points, RoutePoint{Pos: s.Pos, Width: s.Width, Up: s.Up, Gap: s.Gap})
	}
	return points
}
