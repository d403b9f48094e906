package rules

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
)

// Compound is one kind of tyre.
type Compound struct {
	Name       string
	Grip, Worn float64 // times the vehicle's own grip: when new, and when worn out
	Life       float64 // m that they last at the limit of their grip
}

// TyreConfig is the settings of [Tyres].
type TyreConfig struct {
	Compounds []Compound    // cars start on the first
	Change    time.Duration // that a set takes to fit
}

// DefaultTyreConfig returns medium, soft and hard tyres.
func DefaultTyreConfig() TyreConfig {
	return TyreConfig{Change: 6 * time.Second, Compounds: []Compound{
		{"medium", 1, 0.88, 45_000}, {"soft", 1.03, 0.86, 25_000}, {"hard", 0.98, 0.9, 75_000},
	}}
}

const (
	mostWear = 1.5 // times a set's life, beyond which it gets no worse
	// worthChanging is the least wear at which a set is changed unasked.
	worthChanging = 0.25
	// hardestUse times its grip is the most that tyres can pull. Any more is a collision.
	hardestUse = 1.3
	// slideWear is how many metres of gripping at the limit one metre of sliding or spinning is worth.
	slideWear = 5
)

// Tyres wear by their work: by the square of the grip that is asked of them for each metre, and by sliding.
// They lose grip slowly at first, and faster as they wear out. Its kind is "tyres".
//
// At a stop a car gets a new set of the same compound. A player can instead send the name of another, or "none".
// Sent on the grid, a name chooses the set to start on.
type Tyres interface {
	Based
	// Set returns the compound that a car is on, and its wear: 0 when new, and 1 when worn out.
	Set(car int) (compound Compound, wear float64)
}

type tyresRule struct{ Base[TyreConfig, []set] }

type set struct {
	Compound, Next int // Next is -1 to keep the set
	Wear           float64
	Driven         float64  // m
	Vel            sim.Vec2 // before this step
}

// NewTyres returns the rule.
func NewTyres(config TyreConfig) Tyres {
	y := &tyresRule{}
	y.Kind, y.Settings = "tyres", TyreConfig{slices.Clone(config.Compounds), config.Change}
	y.CheckState = y.checkState
	return y
}

func (y *tyresRule) Set(car int) (compound Compound, wear float64) {
	s := atOrZero(y.State, car)
	return atOrZero(y.Settings.Compounds, s.Compound), s.Wear
}

// Start implements [race.Rule].
func (y *tyresRule) Start(t *race.Tower) error {
	y.State = make([]set, len(t.Cars()))
	err := cmp.Or(check.Range("the number of Compounds", len(y.Settings.Compounds), 1, 16), check.Range("Change", y.Settings.Change, 0, time.Hour))
	for i, c := range y.Settings.Compounds {
		err = cmp.Or(err,
			check.That(c.Name != "" && c.Name != "none" && y.index(c.Name) == i, "each compound needs a Name of its own"),
			check.Range("a compound's Grip", c.Grip, 0.3, 2), check.Range("a compound's Worn", c.Worn, float64(0.6*c.Grip), c.Grip),
			check.Range("a compound's Life", c.Life, 100, 1e8),
		)
	}
	return check.First("rules: TyreConfig", needsPhysics(t, "Tyres"), err)
}

func (y *tyresRule) index(name string) int {
	return slices.IndexFunc(y.Settings.Compounds, func(c Compound) bool { return c.Name == name })
}

// Welcome implements [race.Welcomer].
func (y *tyresRule) Welcome(*race.Tower) { y.State = append(y.State, set{}) }

// Before implements [race.Rule].
func (y *tyresRule) Before(t *race.Tower) {
	for i, car := range t.Cars() {
		s := &y.State[i]
		c := &y.Settings.Compounds[s.Compound]
		s.Vel = car.Body().Vel
		car.Grip(sim.Lerp(c.Grip, c.Worn, float64(s.Wear*s.Wear)))
	}
}

// After implements [race.Rule].
func (y *tyresRule) After(t *race.Tower) {
	for i, car := range t.Cars() {
		if !car.Running() {
			continue
		}
		s, body := &y.State[i], car.Body()
		use := min(body.Vel.Sub(s.Vel).Len()/(car.Spec().Grip*sim.Dt), hardestUse)
		metres, slid := float64(body.Vel.Len()*sim.Dt), float64(math.Abs(body.Vel.Cross(body.Facing))*sim.Dt)
		slid += float64(metres * min(car.Gauges().Wheelspin, 1) / 2) // of the driven wheels alone
		work := float64(use * (float64(use*metres) + float64(slideWear*slid)))
		s.Wear, s.Driven = min(s.Wear+work/y.Settings.Compounds[s.Compound].Life, mostWear), s.Driven+metres
	}
}

// Due implements [Service]. A set that is about to wear out is changed, if a new one would make up for the stop by the finish.
func (y *tyresRule) Due(car race.Cockpit, next float64) bool {
	s, pits := atOrZero(y.State, car.Number()), ruleOf[*pitsRule](car)
	if pits == nil || s.Wear <= worthChanging || s.Wear*(s.Driven+next) <= s.Driven {
		return false
	}
	c := &y.Settings.Compounds[s.Compound]
	slower := math.Sqrt(c.Grip/c.Worn) - 1 // speed in a bend goes with the root of the grip
	return slower*car.ToGo()/meanSpeed(car) > pits.secondsLost(car.Track())+y.Settings.Change.Seconds()
}

// Serve implements [Service].
func (y *tyresRule) Serve(_ *race.Tower, car race.Car) time.Duration {
	s := &y.State[car.Number()]
	if s.Next < 0 || s.Next == s.Compound && s.Wear < worthChanging {
		s.Next = s.Compound
		return 0
	}
	*s = set{Compound: s.Next, Next: s.Next, Vel: s.Vel}
	return y.Settings.Change
}

// Command implements [race.Rule].
func (y *tyresRule) Command(t *race.Tower, car int, data string) error {
	if carried, err := takeCarry(t, car, data, y.State, y.validate); carried {
		return err
	}
	next := y.index(data)
	if car == race.NoCar || next < 0 && data != "none" {
		return check.Invalid(`it takes a player's order: the name of a compound, or "none"`)
	}
	s := &y.State[car]
	s.Next = next
	if t.Phase() == race.Countdown && s.Driven == 0 && next >= 0 {
		s.Compound = next
	}
	return nil
}

// Carry implements [Carrier].
func (y *tyresRule) Carry(from, to int) string { return carry(atOrZero(y.State, from), to) }

func (y *tyresRule) checkState(saved *[]set) error {
	return validateCars(*saved, y.State, y.validate)
}

func (y *tyresRule) validate(s *set) error {
	last := len(y.Settings.Compounds) - 1
	return cmp.Or(check.Range("a compound", s.Compound, 0, last), check.Range("the next compound", s.Next, -1, last), check.Range("the wear", s.Wear, 0, mostWear))
}
