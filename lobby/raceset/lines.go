package raceset

import (
	"reflect"

	"github.com/racekit-go/racekit/ai"
	"github.com/racekit-go/racekit/internal/memo"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// A line keeps its track in memory, so that of a large track takes the places of several, up to mostPlaces.
const trianglesAPlace, metresAPlace, mostPlaces = 30_000, 8000, 8

// lines has the latest that have been planned in one style.
type lines struct {
	style   ai.Style
	planned memo.Memo[lineKey, plannedLine]
}

type lineKey struct {
	track  sim.Hash
	spec   physics.Spec
	places int
}

type plannedLine struct {
	line *ai.Line
	road *track.Track
}

func newLines(style ai.Style) *lines {
	return &lines{style, memo.Memo[lineKey, plannedLine]{Size: 2 * preparedSets, Weigh: func(k lineKey) int { return k.places }}}
}

func (l *lines) get(road *track.Track, spec physics.Spec) (*ai.Line, error) {
	plan := func() (plannedLine, error) {
		line, err := ai.NewLine(road, spec, l.style)
		return plannedLine{line, road}, err
	}
	places := 1 + int(road.Length()/metresAPlace)
	if road.IsRoute() && road.Mesh() != nil {
		places += road.Mesh().Len() / trianglesAPlace
	}
	found, err := l.planned.Get(lineKey{road.Hash(), spec, min(places, mostPlaces)}, plan)
	if err == nil && found.road != road && !reflect.DeepEqual(found.road.Layout(), road.Layout()) { // a player can give a track any Hash
		found, err = plan()
	}
	return found.line, err
}
