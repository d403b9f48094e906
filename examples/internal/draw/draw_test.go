package draw_test

import (
	"encoding/xml"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/examples/internal/draw"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

func someTrack(t *testing.T) *track.Track {
	road, err := track.DefaultTiles().Generate(1)
	require.NoError(t, err)
	return road
}

func TestATrackFitsItsBoxWithNorthUp(t *testing.T) {
	road := someTrack(t)
	view := draw.Fit(road, draw.Box{X: 100, Y: 50, Width: 300, Height: 200})
	for _, s := range road.Sections() {
		at := view.At(s.Pos)
		assert.InDelta(t, 250, at.X, 150)
		assert.InDelta(t, 150, at.Y, 100)
	}
	assert.Less(t, view.At(sim.Vec2{Y: 10}).Y, view.At(sim.Vec2{}).Y)
}

func TestTextStaysText(t *testing.T) {
	const text = `"/><b>Tom & Jo's 100%d`
	svg := draw.Races(text, draw.Race{Title: text, Track: someTrack(t), Cars: []draw.Car{
		{Name: text, Note: text, Colour: text, Poses: []draw.Pose{{}}},
		{Name: "No poses"},
	}})
	var page struct {
		Texts []string `xml:"text"`
	}
	require.NoError(t, xml.Unmarshal(svg, &page))
	assert.Contains(t, page.Texts, text)
	assert.NotContains(t, string(svg), "<b>")
}

func TestCarsTurnTheShortWayAndShareOneClock(t *testing.T) {
	var circling []draw.Pose
	for i := range 20 {
		circling = append(circling, draw.Pose{Facing: sim.Direction(float64(i))})
	}
	svg := draw.Races("", draw.Race{Track: someTrack(t), Interval: time.Second, Cars: []draw.Car{{Poses: circling}, {Poses: circling[:5]}}})
	var page struct {
		Turns []struct {
			Values string `xml:"values,attr"`
			Dur    string `xml:"dur,attr"`
		} `xml:"g>g>animateTransform"`
	}
	require.NoError(t, xml.Unmarshal(svg, &page))
	require.Len(t, page.Turns, 2)
	for _, turn := range page.Turns {
		angles := strings.Split(turn.Values, ";")
		assert.Equal(t, strconv.Itoa(len(angles)-1)+".000s", turn.Dur)
		assert.Equal(t, page.Turns[0].Dur, turn.Dur)
	}
	assert.Contains(t, page.Turns[1].Values, "0;-57;-115;-172;-229;-286;-344;-401;")
}
