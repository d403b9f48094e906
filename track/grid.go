package track

import "github.com/racekit-go/racekit/sim"

const (
	rowSpacing    = 8.0 // m
	columnSpacing = 3.0 // m from the middle of the road, where it is wide enough
)

// GridSize returns how many cars the grid holds before it reaches round to the line, or fills an open road's run-in.
// A route that gives its own grid holds as many as that has places.
func (t *Track) GridSize() int {
	if t.layout.Route != nil {
		return len(t.space.grid)
	}
	return 2 * t.gridRows()
}

func (t *Track) gridRows() int {
	if t.layout.Open {
		const longestCar = 20 // m
		return 1 + int((t.layout.runIn()-longestCar/2)/rowSpacing)
	}
	return int(t.length / rowSpacing)
}

// GridSlot returns a starting place, with slot 0 on pole. Cars stand two abreast:
// the front row on the line, and each further row 8 m behind. A route may give its own places.
func (t *Track) GridSlot(slot int) Spot {
	if t.layout.Route != nil {
		return t.space.slot(slot).spot
	}
	return t.rowSlot(slot)
}

// GridPose returns the pose of a starting place.
func (t *Track) GridPose(slot int) sim.Pose {
	if t.layout.Route != nil {
		return t.space.slot(slot).pose
	}
	return t.Pose(t.rowSlot(slot))
}

func (s *space) slot(slot int) *mark { return &s.grid[min(max(slot, 0), len(s.grid)-1)] }

func (t *Track) rowSlot(slot int) Spot {
	spot := t.SpotAt(float64(-float64(slot/2)*rowSpacing), 0)
	left, right := t.Edges(spot)
	side := min(columnSpacing, float64((left+right)/4))
	if slot%2 != 0 {
		side = -side
	}
	spot.Offset = float64((left-right)/2) + side
	return spot
}

// layGrid sets out a route's own grid, or makes one.
func (t *Track) layGrid() error {
	route, s := t.layout.Route, t.space
	start, _ := t.timedEnds()
	for i, p := range route.Axes.convert(route.Grid) {
		// Another stretch may cross the grid, or pass nearer to its edge.
		at := s.walk(p.Pos, start, s.stride, noStop())
		if s.astray(p.Pos, at) {
			var err error
			at, err = s.attach(p.Pos)
			if err != nil {
				return pointError(slotName, i, err)
			}
		}
		s.grid = append(s.grid, t.newMark(p, at))
	}
	if len(s.grid) == 0 {
		t.makeGrid(s.firm)
	}
	if len(s.grid) == 0 {
		t.makeGrid(func(int32) bool { return true })
	}
	return nil
}

// makeGrid fills the rows that are on fit segments. Where the road is too narrow for two cars, a row has one.
func (t *Track) makeGrid(fit func(segment int32) bool) {
	const twoAbreast = 2.5 // m of road to each side
	s := t.space
	for slot := 0; slot < 2*t.gridRows() && len(s.grid) < maxMarks; slot++ {
		spot := t.rowSlot(slot)
		side, _ := t.Edges(spot)
		if side < twoAbreast {
			spot.Offset = 0
		}
		if fit(spot.Segment) && (side >= twoAbreast || slot%2 == 0) {
			s.grid = append(s.grid, mark{t.footOf(spot), spot, t.Pose(spot)})
		}
	}
}
