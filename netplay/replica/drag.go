package replica

import (
	"bytes"
	"fmt"
	"slices"
	"time"

	"github.com/racekit-go/racekit/drag"
	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/netplay/internal/physicsdata"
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
	strip       *wireform.Strip
	lane        *drag.Lane
	config      *drag.Config // of the lane
	settings    []byte       // that the config was read from
	clock       clock
	heard       time.Duration // when the strip came
	shown       time.Duration
	unconfirmed []wireform.Press
}

func millis(ms int32) time.Duration { return time.Duration(ms) * time.Millisecond }

// receive fails if this release cannot build the match's lane.
func (d *dragging) receive(now time.Duration, strip *wireform.Strip, match *wireform.Match) error {
	if len(match.Physics) == 0 { // the strip has overtaken the state that starts its match
		return nil
	}
	if d.lane == nil || !bytes.Equal(d.settings, match.Physics) {
		if err := d.build(match.Physics); err != nil {
			return err
		}
	}
	if !d.overtaken(now, strip) {
		d.restage(now, strip)
	}
	return nil
}

// build starts afresh, with a lane under a match's rules.
func (d *dragging) build(settings []byte) (err error) {
	*d = dragging{settings: settings}
	d.config, err = physicsdata.ReadDrag(settings)
	if err == nil {
		d.lane, err = drag.NewLane(*d.config)
	}
	return err
}

// restage starts the lane again from a strip, with the presses that the server has shown and those still on their way.
func (d *dragging) restage(now time.Duration, strip *wireform.Strip) {
	if d.strip == nil || strip.Staging != d.strip.Staging {
		*d = dragging{lane: d.lane, config: d.config, settings: d.settings}
	}
	d.strip, d.heard = strip, now
	d.clock.observe(now, millis(strip.Now))
	d.unconfirmed = slices.DeleteFunc(d.unconfirmed, func(p wireform.Press) bool {
		return slices.Contains(strip.Presses, p) || millis(strip.Now-p.At) > unconfirmedTime
	})
	d.lane.Stage()
	d.lane.SetLights(strip.Tree())
	for _, p := range slices.Concat(strip.Presses, d.unconfirmed) {
		_ = d.lane.Press(p.Drag()) // as the server would refuse it
	}
}

// overtaken reports whether a strip is older than the latest. After a pause, an earlier staging is that of a new match.
func (d *dragging) overtaken(now time.Duration, strip *wireform.Strip) bool {
	if d.strip == nil {
		return false
	}
	if strip.Staging == d.strip.Staging {
		return strip.Now < d.strip.Now
	}
	return strip.Staging < d.strip.Staging && now < d.heard+strayTime
}

// view fills in a view's drag match, from the latest strip and the view's own State.
func (d *dragging) view(v *View, now time.Duration) {
	match := v.State.Match
	v.MatchConfig, v.Dash = d.config, d.dash(now)
	v.Match.Staging = d.strip.Staging
	for lane := range d.strip.Lanes {
		v.Match.Lanes = append(v.Match.Lanes, drag.LaneView{Dash: d.strip.Dash(lane, d.config)})
	}
	match.Fill(&v.Match)
	v.LastRun = match.AppendResults(v.LastRun)
	for i, lane := range match.Lanes[:min(len(match.Lanes), len(v.Match.Lanes))] {
		if lane.Seat < 0 || lane.Seat >= len(v.State.Seats) {
			continue
		}
		seat, shown := &v.State.Seats[lane.Seat], &v.Match.Lanes[i]
		shown.Name, shown.Human = seat.Name, seat.Occupant == "human"
		shown.Away = shown.Human && seat.Presence != "connected"
		if lane.Seat == v.Seat {
			v.Lane = i
		}
	}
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
