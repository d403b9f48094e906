package draw

import (
	"fmt"
	"math"

	"github.com/racekit-go/racekit/track"
)

// Card is one track of a contact sheet.
type Card struct {
	Title string
	Track *track.Track
}

// ContactSheet draws tracks in rows, all to one scale.
func ContactSheet(title string, cards []Card, columns int) []byte {
	c, boxes := page(title, len(cards), columns, 280, 250)
	scale := math.Inf(1)
	views := make([]Viewport, len(cards))
	for i, card := range cards {
		views[i] = Fit(card.Track, c.Panel(boxes[i], card.Title, lapLength(card.Track)))
		scale = min(scale, views[i].Scale)
	}
	for i, card := range cards {
		views[i].Scale = scale
		c.Track(card.Track, views[i])
	}
	return c.Bytes()
}

func lapLength(t *track.Track) string { return fmt.Sprintf("%.0f m", t.Length()) }
