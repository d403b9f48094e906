package drag

import (
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/sim"
)

// glance is how often a [Driver] looks at the dash.
const glance = 10 * time.Millisecond

// Driver is a program that drives a lane, by the same presses as a person. It looks at the dash every 10 ms.
type Driver interface {
	sim.Stateful
	// Drive appends what it does before its next glance. A press for any other
	// moment is moved into that time, and one that is not valid is dropped.
	Drive(dash Dash, presses []Press) []Press
}

// Strength is how good a [Bot] is.
type Strength uint8

// The strengths.
const (
	Weak Strength = iota
	Middling
	Strong
)

// String returns the strength's name in lower case.
func (s Strength) String() string { return check.Name(s, "weak", "middling", "strong") }

// StrengthOf returns the strength that a match's seed picks for the bot in a lane.
func StrengthOf(seed uint64, lane int) Strength {
	random := sim.NewRand(seed, "drag strength", lane)
	return Strength(random.IntN(int(Strong) + 1))
}

// habits are how a bot of one strength drives. Each pair is a range to draw from.
type habits struct {
	launch          [2]int // percent of the way up the clean band
	reaction, shift [2]time.Duration
	nitrousGear     [2]int
}

func (s Strength) habits() habits {
	const ms = time.Millisecond
	return [...]habits{
		Weak:     {[2]int{-50, 150}, [2]time.Duration{250 * ms, 500 * ms}, [2]time.Duration{250 * ms, 450 * ms}, [2]int{1, 1}},
		Middling: {[2]int{20, 115}, [2]time.Duration{170 * ms, 320 * ms}, [2]time.Duration{180 * ms, 330 * ms}, [2]int{2, 4}},
		Strong:   {[2]int{60, 95}, [2]time.Duration{90 * ms, 200 * ms}, [2]time.Duration{110 * ms, 200 * ms}, [2]int{3, 3}},
	}[s]
}

// Bot is a [Driver] that shifts on the light with a person's delay. It can take a car over at any moment.
type Bot struct{ state botState }

type botState struct {
	Strength   Strength
	Random     sim.Rand
	NextGlance time.Duration // if the bot keeps the car

	Launch      int // rpm
	Reaction    time.Duration
	NitrousGear int
	ShiftAt     time.Duration // zero until it sees the light
}

// NewBot returns a bot whose luck comes from a seed and its lane.
func NewBot(strength Strength, seed uint64, lane int) (*Bot, error) {
	if err := check.First("drag", check.Range("the Strength", uint8(strength), 0, uint8(Strong))); err != nil {
		return nil, err
	}
	return &Bot{botState{Strength: strength, Random: sim.NewRand(seed, "drag bot", lane), NextGlance: -1}}, nil
}

// Drive implements [Driver].
func (b *Bot) Drive(d Dash, presses []Press) []Press {
	s := &b.state
	if d.Now != s.NextGlance {
		s.plan(&d)
	}
	s.NextGlance = d.Now + glance
	if !d.Left {
		return s.leave(&d, presses)
	}
	if d.ShiftLight && s.ShiftAt == 0 {
		delay := s.Strength.habits().shift
		s.ShiftAt = d.Now + between(&s.Random, delay[0], delay[1])
	}
	switch {
	case s.ShiftAt > 0 && s.ShiftAt < s.NextGlance:
		presses = append(presses, Press{At: s.ShiftAt, Action: Shift})
		s.ShiftAt = 0
	case d.NitrousReady && d.Gear >= min(s.NitrousGear, d.Gears) && !d.Shifting:
		presses = append(presses, Press{At: d.Now, Action: Nitrous})
	}
	return presses
}

func (s *botState) plan(d *Dash) {
	h := s.Strength.habits()
	draw := func(span [2]int) int { return span[0] + s.Random.IntN(span[1]-span[0]+1) }
	s.Launch = d.LaunchLow + (d.LaunchHigh-d.LaunchLow)*draw(h.launch)/100
	s.Reaction = between(&s.Random, h.reaction[0], h.reaction[1])
	s.NitrousGear = draw(h.nitrousGear)
	s.ShiftAt = 0
}

// leave times the revs to peak at the green, lifts, and goes when it has reacted.
func (s *botState) leave(d *Dash, presses []Press) []Press {
	green := d.Lights.Green
	switch {
	case green == 0 && d.ProTree > 0:
		return s.blip(d, presses)
	case green > 0 && d.RedLight:
		return s.dropClutch(d, presses)
	}
	peak := d.RPM + int((green-d.Now).Milliseconds())*d.RevRise
	switch slack := int(glance.Milliseconds()) * d.RevRise; {
	case d.Green && green+s.Reaction < s.NextGlance:
		return append(presses, Press{At: green + s.Reaction, Action: ThrottleDown})
	case d.Green:
	case d.Throttle && (green == 0 || peak > s.Launch+slack):
		return append(presses, Press{At: d.Now, Action: ThrottleUp})
	case d.Throttle && green <= s.NextGlance:
		return append(presses, Press{At: green - time.Millisecond, Action: ThrottleUp})
	case !d.Throttle && green > s.NextGlance && peak <= s.Launch:
		return append(presses, Press{At: d.Now, Action: ThrottleDown})
	}
	return presses
}

// blip keeps the revs within reach of the launch, since a pro tree gives little warning.
func (s *botState) blip(d *Dash, presses []Press) []Press {
	switch reach := int(d.ProTree.Milliseconds()) * d.RevRise / 2; {
	case d.Throttle && d.RPM >= s.Launch:
		return append(presses, Press{At: d.Now, Action: ThrottleUp})
	case !d.Throttle && d.RPM < s.Launch-reach:
		return append(presses, Press{At: d.Now, Action: ThrottleDown})
	}
	return presses
}

// dropClutch times the revs to peak when it has reacted, and leaves then.
func (s *botState) dropClutch(d *Dash, presses []Press) []Press {
	at := d.Lights.Green + s.Reaction
	peak := d.RPM + int((at-d.Now).Milliseconds())*d.RevRise
	switch slack := int(glance.Milliseconds()) * d.RevRise; {
	case at < s.NextGlance:
		return append(presses, Press{At: at, Action: Shift})
	case d.Throttle && peak > s.Launch+slack:
		return append(presses, Press{At: d.Now, Action: ThrottleUp})
	case !d.Throttle && peak <= s.Launch:
		return append(presses, Press{At: d.Now, Action: ThrottleDown})
	}
	return presses
}

// AppendBinary implements [sim.Stateful].
func (b *Bot) AppendBinary(data []byte) ([]byte, error) { return codec.Append(data, &b.state) }

// UnmarshalBinary implements [sim.Stateful].
func (b *Bot) UnmarshalBinary(data []byte) error {
	return codec.Restore(data, &b.state, func(s *botState) error {
		return check.Range("the bot's strength", uint8(s.Strength), 0, uint8(Strong))
	})
}
