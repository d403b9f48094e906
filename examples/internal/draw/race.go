package draw

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// Pose is where a car is and which way it points.
type Pose struct {
	Pos    sim.Vec2 // m
	Facing sim.Vec2 // a unit vector
}

// Car is one car of an animated race.
type Car struct {
	Name   string
	Note   string // follows the name in the key, such as a finishing time
	Colour string // any SVG colour; by default, Colour of the car's index
	Poses  []Pose // one each Interval; the car stays at its last
}

// Race is one panel of an animation.
type Race struct {
	Title    string
	Track    *track.Track
	Interval time.Duration // of playback between poses; under the sampling interval plays faster than life
	Cars     []Car         // in the order of the key
}

const (
	raceWidth, raceHeight = 520.0, 460.0 // px, without the key
	keyColumns            = 2
	keyRowHeight          = 19.0 // px
	carLength             = 4.4  // m
	minCarLength          = 8.0  // px, so that cars show on a long track
	// finishPause is how long the last frame shows before the race starts again.
	finishPause = 2 * time.Second
)

var palette = [...]string{"#ff4d4d", "#ffd23f", "#3fa9ff", "#52e07c", "#ff8f2e", "#c98bff", "#35e0dc", "#ff8ac4"}

// Colour returns a car's colour. Eight are distinct, and then they repeat.
func Colour(car int) string { return palette[uint(car)%uint(len(palette))] }

// Races draws races side by side, three to a row, each playing in a loop. A
// viewer without SMIL animation shows the cars at their first poses.
func Races(title string, races ...Race) []byte {
	keyRows := 0
	for _, r := range races {
		keyRows = max(keyRows, (len(r.Cars)+keyColumns-1)/keyColumns)
	}
	keyHeight := float64(keyRows) * keyRowHeight
	c, boxes := page(title, len(races), 3, raceWidth, raceHeight+keyHeight)
	for i, r := range races {
		room := c.Panel(boxes[i], r.Title, lapLength(r.Track))
		v := Fit(r.Track, room.Inset(0, 0, keyHeight+margin))
		c.Track(r.Track, v)
		c.Cars(v, r.Interval, r.Cars)
		c.key(room.Inset(room.Height-keyHeight, 0, 0), r.Cars, keyRows)
	}
	return c.Bytes()
}

// Cars animates cars in a loop, with the first drawn on top.
func (c *Canvas) Cars(v Viewport, interval time.Duration, cars []Car) {
	interval = max(interval, time.Millisecond)
	frames := 0
	for _, car := range cars {
		frames = max(frames, len(car.Poses))
	}
	frames += 1 + int(finishPause/interval)
	timing := fmt.Sprintf(`dur="%.3fs" repeatCount="indefinite"`, float64(frames-1)*interval.Seconds())
	for i := len(cars) - 1; i >= 0; i-- {
		if len(cars[i].Poses) == 0 {
			continue
		}
		places, angles := keyframes(v, cars[i].Poses, frames)
		const animated = `<g transform="%[1]s(%[2]s)"><animateTransform attributeName="transform" type="%[1]s" values="%[3]s" %[4]s/>`
		c.Printf(animated, "translate", places[0], strings.Join(places, ";"), timing)
		c.Printf(animated, "rotate", angles[0], strings.Join(angles, ";"), timing)
		c.Printf(`<title>%s</title>`, Escape(cars[i].Name))
		c.body(cmp.Or(cars[i].Colour, Colour(i)), max(carLength*v.Scale, minCarLength))
		c.Printf(`</g></g>`)
	}
}

// keyframes gives places and angles on the page. Angles run on past a full turn,
// or a car would spin the long way round each time it faced west.
func keyframes(v Viewport, poses []Pose, frames int) (places, angles []string) {
	degrees := 0.0
	for i := range frames {
		pose := poses[min(i, len(poses)-1)]
		degrees += math.Remainder(-pose.Facing.Angle()*180/math.Pi-degrees, 360)
		places, angles = append(places, pair(v.At(pose.Pos))), append(angles, number(math.Round(degrees)))
	}
	return places, angles
}

// body draws a car at the origin, facing right, at a length in pixels.
func (c *Canvas) body(colour string, length float64) {
	c.Printf(`<g transform="scale(%.2[1]f)"><rect x="-5" y="-2.6" width="10" height="5.2" rx="1.5" fill="%[2]s" stroke="%[3]s" stroke-width="0.7"/>`+
		`<rect x="0.8" y="-1.8" width="1.7" height="3.6" rx="0.5" fill="%[3]s"/></g>`, length/10, Escape(colour), pageColour)
}

func (c *Canvas) key(box Box, cars []Car, rows int) {
	width := box.Width / keyColumns
	for i, car := range cars {
		at := sim.Vec2{X: box.X + float64(i/rows)*width, Y: box.Y + float64(i%rows)*keyRowHeight + 14}
		c.Printf(`<g transform="translate(%s)">`, pair(at.Add(sim.Vec2{X: 10, Y: -4})))
		c.body(cmp.Or(car.Colour, Colour(i)), 18)
		c.Printf(`</g>`)
		c.Text(at.Add(sim.Vec2{X: 26}), 12, "start", inkColour, car.Name)
		c.Text(at.Add(sim.Vec2{X: width - margin}), 12, "end", faintColour, car.Note)
	}
}
