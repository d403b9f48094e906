package roadfile

import (
	"cmp"
	"math"

	"github.com/racekit-go/racekit/track"
	"github.com/racekit-go/racekit/track/internal/survey"
)

// What a file does not give, in metres.
const (
	openWidth = 8
	openVerge = 3
	kerbWidth = 1
)

const (
	distinct        = 1    // m between points that are not the same one
	lengthTolerance = 0.03 // of the measured length
	designedRadius  = 5    // m: a file in metres with no tighter bend is left as it is
)

// mend makes a track of a line.
func (l *line) mend(source route, options Options) (*track.Track, error) {
	l.scale(cmp.Or(options.Scale, 1))
	if source.hasWidths {
		if err := l.checkWidth(); err != nil {
			return nil, err
		}
	}
	l.fillHeights()
	l.points = survey.Thin(l.points, distinct)
	before := len(l.changes)
	l.dropStrays()
	l.mergeBunches()
	if err := l.checkOrder(); err != nil {
		return nil, err
	}
	l.levelSpikes()
	logged := source.inDegrees || len(l.changes) > before
	if err := l.settleShape(source, options.Shape); err != nil {
		return nil, err
	}
	if err := l.checkLength(); err != nil {
		return nil, err
	}
	if source.hasWidths {
		l.makeRoom()
	} else {
		l.setWidth(options.Width)
	}
	l.measured = l.length()
	noise := l.noise()
	if !logged && noise < quiet && !l.hasSteps() {
		if t := l.asDesigned(); t != nil {
			return t, nil
		}
	}
	l.denoise(noise)
	l.measured = l.length()
	if err := l.fit(); err != nil {
		return nil, err
	}
	l.smoothHeights()
	t, err := track.New(l.layout())
	if err == nil && !l.keepsLength(t.Length()) {
		return nil, undecided(ErrScale, "no road that a car can drive is within 3%% of the line's %.0f m", l.measured)
	}
	return t, err
}

func (l *line) scale(factor float64) {
	for i := range l.points {
		p := &l.points[i]
		p.Pos, p.Height = p.Pos.Scale(factor), float64(p.Height*factor)
		p.Left, p.Right = float64(p.Left*factor), float64(p.Right*factor)
	}
}

func (l *line) checkLength() error {
	what := "the road's length"
	if l.closed {
		what = "the lap's length"
	}
	if length := l.length(); length < track.MinLength || length > track.MaxLength {
		return undecided(ErrScale, "%s is %.0f m, want %d to %d", what, length, track.MinLength, track.MaxLength)
	}
	return nil
}

// asDesigned returns the track through the points as they are, if a car can drive it.
func (l *line) asDesigned() *track.Track {
	t, err := track.New(l.layout())
	if err != nil {
		return nil
	}
	for _, s := range t.Sections() {
		if math.Abs(s.Curvature) > 1.0/designedRadius {
			return nil
		}
	}
	if !l.keepsLength(t.Length()) {
		// A few points round a lap are the handles of a curve, as they are to track.New, and not a survey of one.
		if !l.closed || len(l.points) > sketchPoints {
			return nil
		}
		l.report("Drew a curve of %.0f m through the %d points of a sketch.", t.Length(), len(l.points))
	}
	return t
}

// sketchPoints is the most that a lap typed by hand is taken to have.
const sketchPoints = 24

// keepsLength reports whether a road of so many metres is near enough to the file's line in length.
func (l *line) keepsLength(metres float64) bool {
	return math.Abs(metres/l.measured-1) <= lengthTolerance
}

func (l *line) layout() track.Layout {
	layout := track.Layout{Kerb: kerbWidth, Verge: survey.LapVerge, Outside: track.Grass, Open: !l.closed}
	if layout.Open {
		layout.Kerb, layout.Verge = 0, openVerge
	}
	layout.Waypoints = make([]track.Waypoint, len(l.points))
	for i, p := range l.points {
		layout.Waypoints[i] = track.Waypoint{Pos: p.Pos, Left: p.Left, Right: p.Right, Height: p.Height, Bank: p.Bank, Surface: track.Surface(p.Surface)}
	}
	if l.reversed {
		reverse(layout.Waypoints, l.closed)
	}
	return layout
}
