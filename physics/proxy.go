package physics

import (
	"cmp"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/sim"
)

// ProxyKind is the Kind in the Spec of a vehicle from [NewProxy].
const ProxyKind = "proxy"

// ProxyConfig is what a studio states of a car that its own engine simulates. A race's referee holds the car to it.
// It is in metres, whatever the engine's units are.
type ProxyConfig struct {
	Length, Width float64 // m

	// TopSpeed is the most that the car reaches on the level by its own power, in m/s.
	TopSpeed float64
	// Acceleration is the most that its own power gives it, in m/s². Zero is no limit.
	Acceleration float64
	// Gravity is the engine's, in m/s², by which the car gains speed downhill. Zero is the Earth's.
	Gravity float64

	// The engine's own boosts may take the car up to BoostSpeed, in m/s, for BoostTime of each lap.
	// Leave both zero if it has none, or if the race's rules grant them.
	BoostSpeed float64
	BoostTime  time.Duration
}

// DefaultProxyConfig returns the limits of a brisk arcade car.
func DefaultProxyConfig() ProxyConfig {
	return ProxyConfig{Length: 4, Width: 1.8, TopSpeed: 45, Acceleration: 30}
}

// Validate reports the first setting that is out of range.
func (c ProxyConfig) Validate() error {
	return check.First("physics: ProxyConfig",
		check.Range("Length", c.Length, 1, 20),
		check.Range("Width", c.Width, 0.5, 5),
		check.Range("TopSpeed", c.TopSpeed, 1, maxSpeed),
		check.Range("Acceleration", c.Acceleration, 0, 1000),
		check.Range("Gravity", c.Gravity, 0, 1000),
		check.Range("BoostSpeed", cmp.Or(c.BoostSpeed, c.TopSpeed), c.TopSpeed, maxSpeed),
		check.Range("BoostTime", c.BoostTime, 0, time.Hour),
		check.That((c.BoostSpeed == 0) == (c.BoostTime == 0), "set both of BoostSpeed and BoostTime, or neither"),
	)
}

type proxy struct {
	config   ProxyConfig
	settings string
	body     Body
}

// NewProxy returns the vehicle that stands in a race for a car that a studio's own engine
// simulates. It simulates nothing: the race moves it to the poses that are reported.
func NewProxy(config ProxyConfig) (Vehicle, error) {
	if err := config.Validate(); err != nil {
		return nil, err
	}
	settings, err := codec.AppendShort(nil, &config)
	if err != nil {
		return nil, err
	}
	return &proxy{config: config, settings: string(settings), body: Body{Facing: sim.Vec2{X: 1}}}, nil
}

// Config returns the limits that it was built with, by which a race knows it for a proxy.
func (p *proxy) Config() ProxyConfig { return p.config }

// Spec implements [Vehicle]. What the config does not state is that of an ordinary car.
func (p *proxy) Spec() Spec {
	const mass, power, turnRadius = 1250, 200_000, 5
	c := &p.config
	return Spec{
		Kind: ProxyKind, Settings: p.settings, Mass: mass, Length: c.Length, Width: c.Width,
		TopSpeed: c.TopSpeed, BoostSpeed: c.BoostSpeed, BoostTime: c.BoostTime,
		Grip: sim.Gravity, Traction: max(c.Acceleration, sim.Gravity), Braking: sim.Gravity, Power: power, TurnRadius: turnRadius,
	}
}

// Body implements [Vehicle]. It is the car's last pose, as seen from above.
func (p *proxy) Body() *Body { return &p.body }

// Place implements [Vehicle].
func (p *proxy) Place(pos, facing sim.Vec2, _ Ground) { p.body = Body{Pos: pos, Facing: facing.Unit()} }

// Step implements [Vehicle]. It does nothing.
func (p *proxy) Step(Input, Ground) {}

// Gauges implements [Vehicle]. It has only the Speed.
func (p *proxy) Gauges() Gauges { return Gauges{Speed: p.body.Speed()} }

// AppendBinary implements [sim.Stateful].
func (p *proxy) AppendBinary(b []byte) ([]byte, error) { return codec.Append(b, &p.body) }

// UnmarshalBinary implements [sim.Stateful].
func (p *proxy) UnmarshalBinary(data []byte) error {
	var body Body
	if err := codec.Decode(data, &body); err != nil {
		return err
	}
	if err := body.Validate(); err != nil {
		return codec.Corrupt(err)
	}
	p.body = body
	return nil
}
