package ai

import (
	"fmt"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/track"
)

// Level is how good a rally driver is.
type Level uint8

// The levels.
const (
	Easy Level = iota
	Medium
	Hard
)

// String returns the level's name in lower case.
func (l Level) String() string { return check.Name(l, "easy", "medium", "hard") }

// Profile returns the level's tuning. An unknown level's is not valid.
func (l Level) Profile() Profile {
	switch l {
	case Easy:
		return Profile{Wobble: 0.25, Dropped: 0.2, TurnIn: track.TileSize, SpeedLimit: 36}
	case Medium:
		return Profile{Wobble: 0.12, Dropped: 0.02, TurnIn: 23}
	case Hard:
		return Profile{TurnIn: 27}
	}
	return Profile{}
}

// Profile tunes a [Rally] driver.
type Profile struct {
	// Wobble is how far the steering wanders, as a share of full lock. It is also
	// the share by which the turn-in point varies from one race to the next.
	Wobble float64
	// Dropped is the share of ticks in which the driver gives no input.
	Dropped float64
	// TurnIn is how far up the road the driver aims, in metres, and so how far
	// before a corner it starts to turn. Too early clips the inside wall.
	TurnIn float64
	// SpeedLimit is in m/s, or 0 for none.
	SpeedLimit float64
}

// Validate reports the first setting that is out of range.
func (p Profile) Validate() error {
	return check.First("ai: Profile",
		check.Range("Wobble", p.Wobble, 0, 0.9),
		check.Range("Dropped", p.Dropped, 0, 0.9),
		check.Range("TurnIn", p.TurnIn, 5, 100),
		check.Range("SpeedLimit", p.SpeedLimit, 0, 1000),
	)
}

// Character is a named driver. A name always has the same level.
type Character struct {
	Name  string
	Level Level
}

var cast = [...]Character{
	{"CrashOverride", Easy}, {"AcidBurn", Medium}, {"ZeroCool", Hard}, {"CerealKiller", Easy},
	{"LordNikon", Medium}, {"PhantomPhreak", Hard}, {"ThePlague", Easy}, {"NullPointer", Medium},
}

// Roster returns who fills the nth empty seat, from 0. After eight the names come
// round again with a number.
func Roster(n int) Character {
	n = max(n, 0)
	c := cast[n%len(cast)]
	if round := n / len(cast); round > 0 {
		c.Name = fmt.Sprintf("%s %d", c.Name, round+1)
	}
	return c
}
