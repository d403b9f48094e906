package raceset

import (
	"cmp"
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/track"
)

// This file has what sets and heats do otherwise when a studio's own engine simulates the cars.

// EngineConfig returns a race on each of the tracks, in cars that your own engine simulates within some limits.
// It has no bots, and no break for an advertisement.
func EngineConfig(car physics.ProxyConfig, tracks ...*track.Track) Config {
	c := Config{
		Race: race.DefaultConfig(), Scoring: scoring.DefaultConfig(), Authority: Engine,
		Banner: 5 * time.Second, Standings: 5 * time.Second,
		NewVehicle: func() (physics.Vehicle, error) { return physics.NewProxy(car) },
	}
	c.raceOn(tracks)
	return c
}

func isProxy(spec physics.Spec) bool { return spec.Kind == physics.ProxyKind }

// validateEngine refuses the settings that do not go with the config's Authority.
func (c *Config) validateEngine() error {
	if c.Authority != Engine {
		return check.That(c.Bots == NoBots, "Bots needs Engine authority: with any other, racekit's AI drives the bots")
	}
	return cmp.Or(
		check.Range("Bots", uint8(c.Bots), 0, uint8(StudioBots)),
		check.That(c.NewDriver == nil, "NewDriver must be nil with Engine authority, as no AI can drive such cars: see Bots"),
		check.That(c.BumpCutOver == 0, "BumpCutOver must be zero with Engine authority, as the engine resolves every hit"),
	)
}

// tryEngine builds the races of an engine's cars ahead of any room, so that a vehicle, a track or a rule that cannot work is
// refused with the config. It returns how many cars every grid holds. A track that fails to load is left for a room to report.
func (c *Config) tryEngine() (places int, err error) {
	defer check.Contain(&err)
	places = race.MaxCars
	if err := c.Validate(); err != nil {
		return places, err
	}
	for _, choice := range c.choices() {
		vehicle, err := choice.build()
		if err != nil {
			return places, err
		}
		if spec := vehicle.Spec(); !isProxy(spec) {
			return places, check.First("raceset: Config", check.Invalid("with Engine authority every vehicle must be a proxy, and %q is not", spec.Kind))
		}
	}
	return c.tryTracks(c.choice(""))
}

// fitToEngine changes a mode to suit an engine's cars. Results that a player's client could
// have bent, by driving the bots badly, go on no leaderboard.
func (c *Config) fitToEngine(mode *lobby.Mode) {
	mode.NoBots = c.Bots == NoBots
	mode.Fill = mode.Fill && !mode.NoBots
	mode.Ranked = mode.Ranked && c.Bots != ClientBots
	mode.Rookies = false
	places, err := c.tryEngine()
	mode.Seats = min(mode.Seats, places)
	if err != nil {
		mode.NewGame = func() (lobby.Game, error) { return nil, err }
	}
}

// followVehicles makes the authority that which a race's vehicles need, as they may have changed since the game began.
func (t *heatState) followVehicles(specs []physics.Spec) {
	switch {
	case slices.ContainsFunc(specs, isProxy):
		t.Authority = Engine
	case t.Authority == Engine:
		t.Authority, t.Duty = Server, duty{}
	}
}

// halted reports whether a red flag holds an engine's cars, which the stewards cannot brake.
func (h *Heat) halted() bool {
	stewards := h.stewards()
	return h.state.Authority == Engine && stewards != nil && stewards.Flag() == rules.Red
}

// followFlag parks an engine's cars if a red flag has just been shown, and gives them back if it has been taken in.
func (h *Heat) followFlag() {
	t := &h.state
	if halted := h.halted(); halted != t.Halted {
		t.Halted = halted
		h.giveCars()
	}
}
