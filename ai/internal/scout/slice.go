package scout

import (
	"cmp"
	"math"
	"slices"

	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/sim/mesh"
)

// A slice is cut into lanes, which are numbered from the right.
const (
	laneWidth  = 0.5 // m
	middleLane = 30
	lanes      = 2*middleLane + 1
	laneEdge   = 0.1 // m that ground is taken to reach past the middle of its last lane
)

// These are in metres.
const (
	sliceAbove, sliceBelow = 9, 12 // of a station
	kerbHeight             = 0.21  // the most that a car's belly clears
	seamHeight             = 0.07  // a step that a car does not feel
)

// These are cosines.
const (
	steepest = 0.4  // of ground, from a station's up
	creased  = 0.75 // between two faces that a car can roll from one to the other of
	flat     = 0.9  // of a face that is surely no wall
	smooth   = 0.96 // between two that are the same road
)

const none = -1

// patch is a piece of ground in one lane, from a station to the next, that has headroom for the car.
type patch struct {
	normal         sim.Vec3
	height         float64 // m above the station
	friction, drag float32
	station        int32
	lane           int8
	blocked        bool // something stands on it
	void           bool // it stands for no ground at all, so that there is always some way
	// room and road say how many lanes there are to the right and to the left of it, as a Station's Room and Road do.
	room, road [2]int8
	beside     [2]int32 // the patches that it joins

	cost float64 // of the cheapest way to it
	from int32
	leap bool // that way ends with one
}

func offsetOf(lane int) float64 { return float64(float64(lane-middleLane) * laneWidth) }

// laneAt returns the lane whose middle is at an offset, with a fraction.
func laneAt(offset float64) float64 {
	return sim.Clamp(float64(offset/laneWidth)+middleLane, -1, lanes)
}

// crossing is where a triangle passes through the middle of a lane.
type crossing struct {
	lane   int
	height float64
	face   int
}

// slicer cuts a mesh at one station after another.
type slicer struct {
	probe    *mesh.Probe
	headroom float64 // m
	reach    int     // lanes to each side of the middle

	faces     []mesh.Face // in the station's frame
	crossings []crossing
}

// slice appends a station's patches, in the order of their lanes. The last is its void.
func (s *slicer) slice(patches []patch, index int, here, next *Station) []patch {
	const deepest = 2.5 * Step
	s.faces, s.crossings = s.faces[:0], s.crossings[:0]
	for face := range s.probe.Near(&mesh.Box{
		Centre: here.at(0, (sliceAbove-sliceBelow)/2.0).AddScaled(here.Along, deepest/2-laneEdge),
		Axes:   [3]sim.Vec3{here.Along, here.Left, here.Up},
		Half:   sim.Vec3{X: deepest / 2, Y: offsetOf(middleLane+s.reach) + laneWidth/2, Z: (sliceAbove + sliceBelow) / 2.0},
	}) {
		for i, corner := range face.Corners {
			face.Corners[i] = here.In(corner.Sub(here.Pos))
		}
		face.Normal = here.In(face.Normal)
		face.Normal = face.Normal.Scale(math.Copysign(1, face.Normal.Z))
		s.faces = append(s.faces, face)
		s.cross(len(s.faces) - 1)
	}
	first := len(patches)
	patches = s.appendGround(patches, index, here, next)
	own := patches[first:]
	end := plane{here.In(next.Along), here.In(next.Pos.Sub(here.Pos)).Dot(here.In(next.Along)) + laneEdge}
	for i := range s.faces {
		s.obstruct(own, &s.faces[i], end)
	}
	for i := range own {
		n := own[i].normal
		own[i].normal = here.Along.Scale(n.X).AddScaled(here.Left, n.Y).AddScaled(here.Up, n.Z)
	}
	join(patches, first, here)
	return append(patches, patch{normal: here.Up, friction: 1, station: int32(index), lane: middleLane, void: true, beside: [2]int32{none, none}})
}

// cross notes where a face passes through the lanes. Level ground is stretched over the cracks between planks.
func (s *slicer) cross(face int) {
	const along, across = 0.35, 0.12 // m
	switch f := &s.faces[face]; {
	case f.Normal.Z < flat || f.Material.Reset:
		s.crossAt(face, 0, 0)
	case !s.crossAt(face, 0, across):
		s.crossAt(face, along, across)
	}
}

// crossAt is cross for the face's cut at some metres past the station, made longer at each end. It reports whether there is such a cut.
func (s *slicer) crossAt(face int, past, stretch float64) bool {
	f := &s.faces[face]
	var ends [3]sim.Vec3
	count := 0
	for i, a := range f.Corners {
		if b := f.Corners[(i+1)%3]; (a.X > past) != (b.X > past) {
			ends[count] = a.Lerp(b, (a.X-past)/(a.X-b.X))
			count++
		}
	}
	right, left := ends[0], ends[1]
	if right.Y > left.Y {
		right, left = left, right
	}
	if count < 2 || left.Y-right.Y < 1e-4 {
		return false
	}
	back := past * f.Normal.X / max(f.Normal.Z, flat) // m that the face's plane rises on the way to the station
	for lane := max(int(math.Ceil(laneAt(right.Y-stretch))), middleLane-s.reach); lane <= middleLane+s.reach && offsetOf(lane) <= left.Y+stretch; lane++ {
		share := sim.Clamp((offsetOf(lane)-right.Y)/(left.Y-right.Y), 0, 1)
		s.crossings = append(s.crossings, crossing{lane, sim.Lerp(right.Z, left.Z, share) + back, face})
	}
	return true
}

// appendGround appends a patch for each crossing that a car could stand on and is allowed to.
func (s *slicer) appendGround(patches []patch, index int, here, next *Station) []patch {
	const leastAdvance = 0.15 * Step // where less, the slices of a tight bend are about to cross
	slices.SortFunc(s.crossings, func(a, b crossing) int {
		if a.lane != b.lane {
			return a.lane - b.lane
		}
		return cmp.Or(cmp.Compare(b.height, a.height), a.face-b.face)
	})
	gate := here.gate.Sub(here.Pos).Dot(here.Left)
	for i, c := range s.crossings {
		face, offset := &s.faces[c.face], offsetOf(c.lane)
		covered := i > 0 && s.crossings[i-1].lane == c.lane && s.crossings[i-1].height-c.height < s.headroom
		if covered || face.Material.Reset || face.Normal.Z < steepest || c.height > sliceAbove-s.headroom || c.height < -sliceBelow ||
			math.Abs(offset-gate) > here.reach || next != here && next.Past(here.at(offset, 0)) > -leastAdvance && c.lane != middleLane {
			continue
		}
		patches = append(patches, patch{
			normal: face.Normal, height: c.height, friction: face.Material.Friction, drag: face.Material.Drag,
			station: int32(index), lane: int8(c.lane), beside: [2]int32{none, none},
		})
	}
	return patches
}

// obstruct marks the patches that a face stands on or hangs over, as far as the plane of the next station.
func (s *slicer) obstruct(patches []patch, face *mesh.Face, end plane) {
	if face.Normal.Z > flat && !face.Material.Reset {
		return
	}
	whole := polygon{corners: [mostCorners]sim.Vec3{face.Corners[0], face.Corners[1], face.Corners[2]}, count: 3}
	whole.clip(plane{sim.Vec3{X: -1}, 0})
	whole.clip(end)
	right, left := whole.extent(sim.Vec3{Y: 1})
	bottom, top := whole.extent(sim.Vec3{Z: 1})
	lowest := kerbHeight
	if face.Material.Reset {
		lowest = -seamHeight
	}
	for i := range patches {
		p := &patches[i]
		offset := offsetOf(int(p.lane))
		if p.blocked || offset+laneWidth/2 < right || offset-laneWidth/2 > left || p.height > top+Step || p.height < bottom-s.headroom-Step ||
			p.normal.Dot(face.Normal) > creased && !face.Material.Reset {
			continue
		}
		part := whole
		part.clip(plane{sim.Vec3{Y: 1}, offset + laneWidth/2})
		part.clip(plane{sim.Vec3{Y: -1}, laneWidth/2 - offset})
		lo, hi := part.extent(p.normal)
		ground := p.normal.Dot(sim.Vec3{Y: offset, Z: p.height})
		p.blocked = hi-ground > lowest && lo-ground < s.headroom
	}
}

// stepBetween returns the height of the step from one piece of ground up to another. A crease has none.
func stepBetween(way, from, to sim.Vec3) float64 {
	above, below := way.Dot(from), way.Dot(to)
	return sim.Clamp(0, min(above, below), max(above, below))
}

// join links a station's patches to those beside them, and counts the lanes to each side.
func join(patches []patch, first int, here *Station) {
	const right, left, asGrippy = 0, 1, 0.87
	for i := first; i < len(patches); i++ {
		p := &patches[i]
		for k := i - 1; k >= first && patches[k].lane >= p.lane-1 && !p.blocked; k-- {
			q := &patches[k]
			if q.lane == p.lane || q.blocked || q.beside[left] != none {
				continue
			}
			step := math.Abs(stepBetween(here.Left.Scale(laneWidth).AddScaled(here.Up, p.height-q.height), q.normal, p.normal))
			crease := p.normal.Dot(q.normal)
			if step > kerbHeight || crease < creased {
				continue
			}
			p.beside[right], q.beside[left] = int32(k), int32(i)
			p.room[right] = q.room[right] + 1
			if step < seamHeight && crease > smooth && float64(min(p.friction, q.friction)) >= float64(asGrippy*float64(max(p.friction, q.friction))) {
				p.road[right] = q.road[right] + 1
			}
			break
		}
	}
	for i := len(patches) - 1; i >= first; i-- {
		if p := &patches[i]; p.beside[left] != none {
			q := &patches[p.beside[left]]
			p.room[left] = q.room[left] + 1
			if q.road[right] > 0 {
				p.road[left] = q.road[left] + 1
			}
		}
	}
}
