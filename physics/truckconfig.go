package physics

import (
	"time"

	"github.com/racekit-go/racekit/internal/check"
)

// TruckConfig tunes a [Truck].
type TruckConfig struct {
	Mass          float64 // kg
	Length, Width float64 // m

	TopSpeed     float64 // m/s
	ReverseSpeed float64 // m/s
	Acceleration float64 // m/s² from rest; it halves towards the top speed
	Braking      float64 // m/s²

	TurnRadius float64 // m, on full lock at low speed
	TurnRate   float64 // rad/s, on full lock at speed

	// A slide slows by Bite plus Scrub times its speed, so that a hard hit skids
	// and then stops dead instead of fading away.
	Bite  float64 // m/s²
	Scrub float64 // 1/s

	Canisters  int // of nitro
	NitroTime  time.Duration
	NitroSpeed float64 // m/s
}

// DefaultTruckConfig returns the rally truck.
func DefaultTruckConfig() TruckConfig {
	return TruckConfig{
		Mass: 1250, Length: 4, Width: 1.8,
		TopSpeed: 45, ReverseSpeed: 12, Acceleration: 30, Braking: 50,
		TurnRadius: 4.5, TurnRate: 2.8,
		Bite: 20, Scrub: 5.6,
		Canisters: 3, NitroTime: 1500 * time.Millisecond, NitroSpeed: 65,
	}
}

// Validate reports the first setting that is out of range.
func (c TruckConfig) Validate() error {
	return check.First("physics: TruckConfig",
		check.Range("Mass", c.Mass, 100, 50_000),
		check.Range("Length", c.Length, 2, 7),
		check.Range("Width", c.Width, 1, 2.8),
		check.Range("TopSpeed", c.TopSpeed, 5, 100),
		check.Range("ReverseSpeed", c.ReverseSpeed, 1, c.TopSpeed),
		check.Range("Acceleration", c.Acceleration, 1, 100),
		check.Range("Braking", c.Braking, 1, 200),
		check.Range("TurnRadius", c.TurnRadius, 1, 30),
		check.Range("TurnRate", c.TurnRate, 0.2, 8),
		check.Range("Bite", c.Bite, 1, 200),
		check.Range("Scrub", c.Scrub, 0, 30),
		check.Range("Canisters", c.Canisters, 0, 100),
		check.Range("NitroTime", c.NitroTime, 0, time.Minute),
		check.Range("NitroSpeed", c.NitroSpeed, c.TopSpeed, 150),
	)
}
