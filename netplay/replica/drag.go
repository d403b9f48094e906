package replica

import (
	"bytes"
	"fmt"
	"slices"
	"time"

	"github.com/racekit-go/racekit/drag"
	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/netplay/internal/physicsdata"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/sim"
)

const (
	// The tree is shown a tick behind the clock, so that no press reaches the server before its moment.
	treeLag = time.Second/sim.TickRate + time.Millisecond
	// A press that the server has not shown after this long was refused, or moved.
	unconfirmedTime = time.Second
	// dragOverrun keeps the tree going through a stall that the server would forgive.
	dragOverrun = 400 * time.Millisecond
)

// dragging is a drag run as the client knows it, with the player's lane run ahead.
type dragging struct {
	strip       *wire.Strip
	lane        *drag.Lane
	settings    []byte // that the lane was built from
	clock       clock
	heard       time.Duration // when the strip came
	shown       time.Duration
	unconfirmed []wireform.Press
}

func millis(ms int32) time.Duration { return time.Duration(ms) * time.Millisecond }

// receive fails if this release cannot build the match's lane.
func (d *dragging) receive(now time.Duration, strip *wire.Strip, match *wire.Match) error {
	if len(match.Physics) == 0 { // the strip has overtaken the state that starts its match
		return nil
	}
	if d.lane == nil || !bytes.Equal(d.settings, match.Physics) {
		lane, err := physicsdata.ReadLane(match.Physics)
		*d = dragging{lane: lane, settings: match.Physics}
		if err != nil {
			return err
		}
	}
	if !d.overtaken(now, strip) {
		d.restage(now, strip)
	}
	return nil
}

// restage starts the lane again from a strip, with the presses that the server has shown and those still on their way.
func (d *dragging) restage(now time.Duration, strip *wire.Strip) {
	if d.strip == nil || strip.Staging != d.strip.Staging {
		*d = dragging{lane: d.lane, settings: d.settings}
	}
	d.strip, d.heard = strip, now
	d.clock.observe(now, millis(strip.Now))
	d.unconfirmed = slices.DeleteFunc(d.unconfirmed, func(p wireform.Press) bool {
		return slices.Contains(strip.Presses, p) || millis(strip.Now-p.At) > unconfirmedTime
	})
	d.lane.Stage()
	if l := strip.Lights; len(l) == 4 {
		d.lane.SetLights(drag.Lights{Ambers: [3]time.Duration{millis(l[0]), millis(l[1]), millis(l[2])}, Green: millis(l[3])})
	}
	for _, p := range slices.Concat(strip.Presses, d.unconfirmed) {
		_ = d.lane.Press(p.Drag()) // as the server would refuse it
	}
}

// overtaken reports whether a strip is older than the latest. After a pause, an earlier staging is that of a new match.
func (d *dragging) overtaken(now time.Duration, strip *wire.Strip) bool {
	if d.strip == nil {
		return false
	}
	if strip.Staging == d.strip.Staging {
		return strip.Now < d.strip.Now
	}
	return strip.Staging < d.strip.Staging && now < d.heard+strayTime
}

// dash never goes back in time.
func (d *dragging) dash(now time.Duration) drag.Dash {
	d.shown = max(d.shown, d.clock.read(now, dragOverrun)-treeLag).Truncate(time.Millisecond)
	d.lane.AdvanceTo(d.shown)
	return d.lane.Dash()
}

func (d *dragging) press(now time.Duration, action drag.Action, gear int) (wireform.Press, error) {
	if d.strip == nil {
		return wireform.Press{}, fmt.Errorf("replica: no drag run is on: %w", sim.ErrPhase)
	}
	press := drag.Press{At: d.dash(now).Now, Action: action, Gear: gear}
	if err := d.lane.Press(press); err != nil {
		return wireform.Press{}, err
	}
	p := wireform.PressOf(d.strip.Staging, press)
	d.unconfirmed = append(d.unconfirmed, p)
	return p, nil
}
