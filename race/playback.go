package race

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/race/internal/inputlog"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// keyInterval is how often a playback saves its race, which bounds the steps that a seek back takes.
const keyInterval = 30 * sim.TickRate

// Playback plays a [Replay]. It is not safe for concurrent use.
type Playback struct {
	replay *Replay
	garage Garage
	player player
	piece  *piece
	log    inputlog.Reader // of the piece
	keys   []keyframe      // within the piece
}

// keyframe is a place in a piece's log, and the race there.
type keyframe struct {
	log  inputlog.Reader
	race []byte
}

// Play returns a playback at the replay's start.
func (p *Replay) Play(garage Garage) (*Playback, error) {
	first, err := p.after(nil)
	if err != nil {
		return nil, err
	}
	playback := p.newPlayback(garage)
	if err := playback.start(first); err != nil {
		return nil, err
	}
	return playback, playback.catchUp()
}

// newPlayback returns one that has no race yet.
func (p *Replay) newPlayback(garage Garage) *Playback {
	playback := &Playback{replay: p, garage: garage}
	playback.player = player{hash: quickCheck, enter: playback.enter}
	return playback
}

// start puts the cars on the grid, for the first piece.
func (p *Playback) start(first *piece) error {
	r, err := p.build(first.Data.Recording.Drivers[:first.Data.Recording.Starters])
	if err != nil {
		return err
	}
	p.player.race = r
	p.turnTo(first)
	return nil
}

// build returns a new race of the replay's first few cars, given which of those have a driver.
func (p *Playback) build(drivers []bool) (*Race, error) {
	if err := p.replay.checkMesh(); err != nil {
		return nil, err
	}
	setup := p.replay.data.Setup
	setup.Entrants = setup.Entrants[:min(len(drivers), len(setup.Entrants))]
	return buildPlayed(New, setup, p.garage, p.replay.rulebook, drivers)
}

// enter has a car come late, as it was recorded.
func (p *Playback) enter(car int) error {
	setup, drivers := p.replay.data.Setup, p.piece.Data.Recording.Drivers
	if car != len(p.player.race.cars) || car >= min(len(setup.Entrants), len(drivers)) {
		return check.Invalid("car %d is not the next entrant", car)
	}
	setup.Entrants = setup.Entrants[car : car+1]
	entries, err := setup.entries(p.garage)
	if err != nil {
		return err
	}
	if drivers[car] {
		entries[0].Driver = loggedDriver{}
	}
	return p.player.race.Enter(entries[0])
}

// restore puts the race as the keyframe of a tick has it, or leaves it as it was.
func (p *Playback) restore(key []byte, tick sim.Tick) error {
	saved, err := openSnapshot(key, nil)
	if err != nil {
		return err
	}
	if saved.State.Tick != tick || saved.Recording != nil {
		return codec.Corrupt(check.Invalid("its state is not that of tick %d", tick))
	}
	r := p.player.race
	if r == nil || len(r.cars) != len(saved.Cars) {
		r, err = p.build(slices.Repeat([]bool{true}, len(saved.Cars)))
		if err != nil {
			return err
		}
	}
	if err := restorePlayed(r, saved); err != nil {
		return err
	}
	p.player.race = r
	return nil
}

// turnTo moves to the start of a piece's log.
func (p *Playback) turnTo(next *piece) {
	p.piece, p.log = next, next.Data.Recording.Log.Reader()
	p.keys = nil
}

// Track returns the track that was raced on.
func (p *Playback) Track() *track.Track { return p.player.race.track }

// View fills v with the race as it stands, reusing its slices.
func (p *Playback) View(v *View) { p.player.race.View(v) }

// Results returns those of the race as it stands, as [Race.Results] does.
func (p *Playback) Results() []scoring.Result { return p.player.race.Results() }

// Done reports whether the replay is at its end.
func (p *Playback) Done() bool { return p.replay.endsWith(p.piece) && p.played() }

// played reports whether the piece has no more steps.
func (p *Playback) played() bool { return p.player.race.state.Tick >= p.piece.Data.Recording.end() }

// Step plays one tick, and appends what happened to events. At the end it does nothing.
// If the cars go otherwise than they did, the error matches [sim.ErrDiverged].
// If a piece cannot be loaded, the next call tries again.
func (p *Playback) Step(events []Event) ([]Event, error) {
	if err := p.catchUp(); err != nil || p.Done() {
		return events, err
	}
	t := &p.piece.Data.Recording
	if p.player.race.state.Tick == t.Link.From+sim.Tick(len(p.keys))*keyInterval {
		saved, err := keyframeOf(p.player.race)
		if err != nil {
			return events, err
		}
		p.keys = append(p.keys, keyframe{p.log, saved})
	}
	events, err := p.step(events)
	if err != nil {
		return events, err
	}
	return events, p.catchUp()
}

// step takes the piece's next step.
func (p *Playback) step(events []Event) ([]Event, error) {
	r := p.player.race
	tick := r.state.Tick
	events, err := p.player.playToCheck(&p.log, 1, 0, events)
	switch {
	case r.err != nil:
		return events, r.err
	case err != nil && !errors.Is(err, errCheckFails):
		return events, codec.Corrupt(fmt.Errorf("race: the replay at tick %d: %w", tick, err))
	case err != nil || r.state.Tick == tick:
		return events, fmt.Errorf("race: %w: the first tick that differs is %d, at %v", sim.ErrDiverged, tick+1, r.clock().Round(time.Millisecond))
	}
	return events, nil
}

// catchUp applies the commands that came before the next step, in this piece and in any that follow.
func (p *Playback) catchUp() error {
	for {
		if err := p.applyCommands(); err != nil || !p.played() || p.Done() {
			return err
		}
		next, err := p.replay.after(p.piece)
		if err != nil {
			return err
		}
		p.turnTo(next)
	}
}

// applyCommands applies the piece's commands that are due at this tick.
func (p *Playback) applyCommands() error {
	err := p.player.playCommands(&p.log)
	if errors.Is(err, inputlog.ErrTruncated) {
		err = codec.Corrupt(err)
	}
	if err != nil {
		return fmt.Errorf("race: %w", err)
	}
	return nil
}

// Seek moves to a tick, forwards or back. One outside the replay is taken as its nearer end.
// In a replay from [OpenPieces], it plays only the piece that has that tick.
func (p *Playback) Seek(tick sim.Tick) error {
	tick = min(max(tick, 0), p.replay.Ticks())
	if t := &p.piece.Data.Recording; tick < t.Link.From || tick >= t.end() && !p.replay.endsWith(p.piece) {
		if err := p.jump(tick); err != nil {
			return err
		}
	}
	from, now := p.piece.Data.Recording.Link.From, p.player.race.state.Tick
	if k := min((tick-from)/keyInterval, sim.Tick(len(p.keys)-1)); k >= 0 && (tick < now || from+k*keyInterval > now) {
		if err := p.restore(p.keys[k].race, from+k*keyInterval); err != nil {
			return err
		}
		p.log = p.keys[k].log
	}
	var events []Event
	err := p.catchUp()
	for err == nil && p.player.race.state.Tick < tick && !p.Done() {
		events, err = p.Step(events[:0])
	}
	return err
}

// jump moves to the start of the piece that has a tick.
func (p *Playback) jump(tick sim.Tick) error {
	shelf := p.replay.shelf
	found, err := shelf.find(tick, p.replay.Ticks())
	if err != nil {
		return err
	}
	at := found.Data.Recording.Link
	var before *piece
	if at.Number > 0 {
		before, err = shelf.open(at.Number - 1)
		if err != nil {
			return err
		}
	}
	if err := found.checkFollows(before); err != nil {
		return err
	}
	if before == nil {
		return p.start(found)
	}
	if err := p.restore(before.End, at.From); err != nil {
		return inPiece(at.Number-1, err)
	}
	p.turnTo(found)
	return nil
}
