// Package draw makes the examples' pictures as SVG: tracks, contact sheets and
// animated races.
package draw

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/racekit-go/racekit/sim"
)

const (
	pageColour  = "#14181d"
	fieldColour = "#1f3326"
	inkColour   = "#f2f4f5"
	faintColour = "#a9b8ad"

	margin        = 16.0 // px round and between panels
	headingHeight = 44.0 // px
)

// Box is a rectangle of the page in pixels, with Y down.
type Box struct{ X, Y, Width, Height float64 }

// Inset returns the box with the given amounts taken off its top, sides and bottom.
func (b Box) Inset(top, sides, bottom float64) Box {
	return Box{b.X + sides, b.Y + top, b.Width - 2*sides, b.Height - top - bottom}
}

// Canvas is an SVG document in the making.
type Canvas struct{ svg bytes.Buffer }

// NewCanvas starts a page of the given size in pixels, under a heading.
func NewCanvas(title string, width, height float64) *Canvas {
	c := &Canvas{}
	c.Printf(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %[1]g %[2]g" width="%[1]g" height="%[2]g" `+
		`font-family="Helvetica, Arial, sans-serif" stroke-linejoin="round">`, width, height)
	c.Printf(`<title>%s</title><rect width="100%%" height="100%%" fill="%s"/>`, Escape(title), pageColour)
	c.Text(sim.Vec2{X: margin, Y: 30}, 18, "start", inkColour, title)
	return c
}

// Printf adds a line of markup. Pass any text through Escape.
func (c *Canvas) Printf(format string, args ...any) { fmt.Fprintf(&c.svg, format+"\n", args...) }

// Text writes text on a baseline. The anchor is start, middle or end.
func (c *Canvas) Text(at sim.Vec2, size float64, anchor, colour, text string) {
	c.Printf(`<text x="%s" y="%s" font-size="%g" text-anchor="%s" fill="%s">%s</text>`,
		number(at.X), number(at.Y), size, Escape(anchor), Escape(colour), Escape(text))
}

// Panel draws a card with a title on the left and a note on the right, and
// returns the room beneath them.
func (c *Canvas) Panel(box Box, title, note string) Box {
	c.Printf(`<rect x="%g" y="%g" width="%g" height="%g" rx="8" fill="%s"/>`, box.X, box.Y, box.Width, box.Height, fieldColour)
	c.Text(sim.Vec2{X: box.X + 12, Y: box.Y + 21}, 13, "start", inkColour, title)
	c.Text(sim.Vec2{X: box.X + box.Width - 12, Y: box.Y + 21}, 12, "end", faintColour, note)
	return box.Inset(34, 12, 12)
}

// Bytes returns the finished document.
func (c *Canvas) Bytes() []byte { return append(bytes.Clone(c.svg.Bytes()), "</svg>\n"...) }

// Escape makes any text safe as an element's content or an attribute's value.
func Escape(text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // a Builder never fails
	return escaped.String()
}

// page starts a canvas with room for count panels of one size, and returns their boxes.
func page(title string, count, columns int, width, height float64) (*Canvas, []Box) {
	columns = max(1, min(columns, count))
	rows := (count + columns - 1) / columns
	boxes := make([]Box, count)
	for i := range boxes {
		boxes[i] = Box{margin + float64(i%columns)*(width+margin), headingHeight + float64(i/columns)*(height+margin), width, height}
	}
	return NewCanvas(title, margin+float64(columns)*(width+margin), headingHeight+float64(rows)*(height+margin)), boxes
}

// number writes a value to a tenth, which is finer than a screen shows.
func number(x float64) string { return strconv.FormatFloat(math.Round(x*10)/10, 'f', -1, 64) }

func pair(p sim.Vec2) string { return number(p.X) + "," + number(p.Y) }
