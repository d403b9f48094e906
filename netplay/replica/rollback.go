package replica

import (
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/netplay/replica/internal/follower"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
)

const (
	keptSteps = 64 // frames' worth, for those that come early and to follow a state that comes late
	// gapTime is how long steps may be missing, when later ones have come, before they are taken for lost. It runs from the last frame with none missing.
	gapTime = 120 * time.Millisecond
	// askTime is how long a state may take to come before it is asked for again.
	askTime = 2 * time.Second
	// After mostFailures, each within calmTime of the last, the replica's code is not the server's, and it stops following.
	mostFailures, calmTime = 4, 3 * time.Second
	// furthest is the most ticks that are predicted, which bounds the cost of a rollback.
	furthest = 90
	// mostFollowed is how many ticks one message may have followed before the rest wait for the next.
	mostFollowed = 4 * sim.TickRate
)

// rollback follows the server's race from everybody's inputs, and predicts it up to the present.
type rollback struct {
	*follower.Follower
	racing *racing

	started  bool // it has had a state
	matching bool // and has matched the server's race since the latest
	stale    bool // the prediction was made from less than is now known
	stopped  bool // it has asked for frames instead, and goes on only until they come

	serial, newest int64 // of the last steps to be followed, and to arrive
	steps          [keptSteps]numberedSteps
	wholeAt        time.Duration

	asked, failed time.Duration // when it last did
	asking        bool
	failures      int

	before []stance
	hidden []smoothing
	missed float64 // m that the last correction moved the player's car
	events []race.Event
}

type numberedSteps struct {
	serial int64
	data   []byte
}

// newRollback fails if the race cannot be built from the replica's garage and rulebook.
func newRollback(r *racing, setup race.Setup) (_ *rollback, err error) {
	defer check.Contain(&err)
	config, cars := &r.replica.config, len(setup.Entrants)
	b := &rollback{racing: r, before: make([]stance, cars), hidden: make([]smoothing, cars)}
	b.Follower, err = follower.New(setup, config.Garage, config.Rulebook)
	if err != nil {
		return nil, err
	}
	r.news.told = make([]told, 0, maxTold)
	b.ask(wireform.Follow{})
	return b, nil
}

func (b *rollback) ask(follow wireform.Follow) {
	if b.stopped {
		return
	}
	replica := b.racing.replica
	b.stopped = follow.Stop
	follow.Course, b.asking, b.asked = b.racing.course.ID, true, replica.now
	_ = replica.send(&wire.Request{Follow: &follow}) // a new connection brings a new course
}

// receive takes a frame's steps and state.
func (b *rollback) receive(f *wireform.Frame) {
	for i, data := range f.Steps {
		if serial := f.Serial - int64(len(f.Steps)-1-i); serial > max(b.newest-keptSteps, 0) {
			b.steps[serial%keptSteps], b.newest = numberedSteps{serial, data}, max(b.newest, serial)
		}
	}
	if f.State != nil && f.Serial >= 0 {
		b.reset(f.State, f.Serial)
	}
	// A race that has diverged is still nearly right, so it is followed until the state comes.
	limit := b.Known().Tick() + mostFollowed
	for b.started && b.serial < b.newest && b.Known().Tick() < limit && b.steps[(b.serial+1)%keptSteps].serial == b.serial+1 {
		b.serial++
		b.follow(b.steps[b.serial%keptSteps].data)
	}
	if b.serial >= b.newest {
		b.wholeAt = b.racing.replica.now
	}
}

func (b *rollback) reset(state []byte, serial int64) {
	var err error
	b.asking, b.matching = false, true
	b.events, err = b.Reset(state, b.events[:0])
	if err != nil {
		b.fail()
		return
	}
	b.serial, b.stale, b.started = serial, true, true
	b.racing.news.confirm(b.events, b.Known().Tick(), b.racing.replica)
}

func (b *rollback) follow(steps []byte) {
	var err error
	b.events, err = b.Follow(steps, b.events[:0])
	b.stale = true
	if err != nil {
		b.fail()
	}
	if b.matching {
		b.racing.news.confirm(b.events, b.Known().Tick(), b.racing.replica)
	}
}

func (b *rollback) fail() {
	replica := b.racing.replica
	if !b.matching {
		return
	}
	if replica.now > b.failed+calmTime {
		b.failures = 0
	}
	b.matching, b.failed = false, replica.now
	b.failures++
	replica.mismatches++
	b.ask(wireform.Follow{Mismatch: true, Stop: b.failures >= mostFailures})
}

// catchUp rolls back, if more is known than the prediction was made from, and predicts up to the latest input again.
func (b *rollback) catchUp() {
	now, lacking := b.racing.replica.now, b.serial < b.newest
	if b.asking && now > b.asked+askTime || !b.asking && lacking && now > b.wholeAt+gapTime {
		b.ask(wireform.Follow{})
	}
	if !b.stale {
		return
	}
	was := b.Predicted().Tick()
	for car := range b.before {
		b.before[car] = stanceOf(b.Vehicle(car))
	}
	if b.Rewind() != nil {
		b.fail()
	}
	b.stale = false
	if redone := was - b.Predicted().Tick(); redone > 0 {
		report := &b.racing.replica.link.report
		report.Rollbacks++
		report.Redone += int32(redone)
	}
	b.racing.news.pass++
	b.predictTo(min(was, b.racing.inputs.tick))
	b.missed = 0
	for car := 0; car < len(b.before) && was > 0 && b.Predicted().Tick() == was; car++ {
		missed := b.hidden[car].hide(b.before[car], b.Vehicle(car))
		if car == b.racing.car {
			b.missed = missed
		}
	}
	b.predictTo(b.racing.inputs.tick)
}

// advance takes the tick of the latest input.
func (b *rollback) advance() {
	b.predictTo(b.racing.inputs.tick)
	for car := range b.hidden {
		b.hidden[car].fade()
	}
}

func (b *rollback) predictTo(tick sim.Tick) {
	r, predicted := b.racing, b.Predicted()
	for predicted.Tick() < min(tick, b.Known().Tick()+furthest) && predicted.Phase() != race.Over {
		b.events = b.Predict(r.car, r.inputs.at(predicted.Tick()), b.events[:0])
		r.news.predict(b.events, predicted.Tick(), r.replica)
	}
}

// view fills v with the prediction or, while the race stands still, with what is known.
func (b *rollback) view(v *race.View, held bool) {
	if b.matching && (held || b.Known().Phase() == race.Over) {
		b.Known().View(v)
		return
	}
	b.View(v)
	for car := range v.Cars {
		b.hidden[car].apply(&v.Cars[car], b.racing.track.Axes())
	}
}
