package replica

import (
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/race"
)

// Config is a replica's settings.
type Config struct {
	// URLs are the hosts to try in turn.
	URLs     []string
	Encoding wire.Encoding
	// Garage and Rulebook build a studio's own vehicles and rules. Nil builds racekit's own.
	Garage   race.Garage
	Rulebook race.Rulebook
	// PredictAll runs the whole race ahead of the server, so that every car is drawn in the present. Without it, or
	// without the game's vehicles and rules, only the player's car is predicted, and the others are drawn in the past.
	PredictAll bool
	// Engine says that your program can simulate cars itself, and gives their poses to [Replica.Report].
	// Without it, a room that needs that can only be watched.
	Engine bool
	// Delay is how far behind the latest frame the cars that are not predicted are drawn, to have two to draw between.
	Delay time.Duration
	// Timeout is how long the server may be silent before the replica reconnects.
	Timeout time.Duration
	// Seed spreads out the moments at which clients reconnect. Give each a random one. Package client does, if it is zero.
	Seed uint64
}

// DefaultConfig returns a replica that speaks msgpack and predicts the whole race.
func DefaultConfig(urls ...string) Config {
	return Config{URLs: urls, PredictAll: true, Delay: 100 * time.Millisecond, Timeout: 2 * time.Second}
}

// Validate reports the first setting that is out of range.
func (c Config) Validate() error {
	return check.First("replica: Config",
		check.That(len(c.URLs) > 0, "there are no URLs"),
		check.Range("Encoding", uint8(c.Encoding), 0, uint8(wire.JSON)),
		check.Range("Delay", c.Delay, 0, 400*time.Millisecond),
		check.Range("Timeout", c.Timeout, time.Second, time.Minute),
	)
}
