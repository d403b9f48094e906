package wireform

import (
	"github.com/racekit-go/racekit/internal/units"
	"github.com/racekit-go/racekit/track"
)

// Section is a slice across the track. The widths run from the centre line, and the kerb's from the road's edge.
type Section struct {
	X         int32  `json:"x"`
	Y         int32  `json:"y"`
	Heading   int32  `json:"heading"`
	Left      int32  `json:"left"`
	Right     int32  `json:"right"`
	LeftWall  int32  `json:"left_wall"`
	RightWall int32  `json:"right_wall"`
	Surface   string `json:"surface"`
	Kerb      int32  `json:"kerb"`
	Height    int32  `json:"height"`
	Bank      int32  `json:"bank"` // mm of rise for each metre to the left
	// Pit is how far beyond the road's edge a pit lane reaches, negative on the right. The first Island of that is verge.
	Pit    int32 `json:"pit,omitempty"`
	Island int32 `json:"island,omitempty"`
}

// SectionOf rounds a section for the wire.
func SectionOf(s *track.Section) Section {
	return Section{
		X: cm(s.Pos.X), Y: cm(s.Pos.Y),
		Heading: milliradians(s.Direction),
		Left:    cm(s.Left), Right: cm(s.Right),
		LeftWall: cm(s.LeftWall), RightWall: cm(s.RightWall),
		Surface: s.Surface.String(),
		Kerb:    cm(s.Kerb),
		Height:  cm(s.Height),
		Bank:    units.Scaled(s.Bank, 1000),
		Pit:     cm(s.Pit), Island: cm(s.Island),
	}
}
