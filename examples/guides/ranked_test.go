package guides_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/drag"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/dragmatch"
	"github.com/racekit-go/racekit/netplay"
	"github.com/racekit-go/racekit/netplay/client"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/resume"
	checkpoints "github.com/racekit-go/racekit/resume/memstore"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/memstore"
	"github.com/racekit-go/racekit/scoring/rating"
)

func monthlyLadder(store rating.Store) rating.Ladder {
	return rating.Ladder{
		Store: store, Key: "rating/drag",
		Season: func(t time.Time) string { return t.Format("2006-01") },
	}
}

func rankedConfig(ladder rating.Ladder, saved resume.Store) host.Config {
	config := host.DefaultConfig(dragmatch.Mode("drag", drag.DefaultConfig()))
	config.Ratings["drag"] = ladder
	config.Checkpoints = saved
	return config
}

// ratingLine is what the results screen says of the player's rating.
func ratingLine(v *client.View) string {
	seat := v.State.Seats[v.Seat]
	if seat.Rating == 0 {
		return "" // the game has yet to be rated, or will not be
	}
	return fmt.Sprintf("%d (%+d)", seat.Rating, seat.RatingChange)
}

func TestAPartyRacesForRatingsAndReadsTheBoard(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store, ctx := new(memstore.Keyed), t.Context()
		ladder := monthlyLadder(store)
		h := start(t, rankedConfig(ladder, new(checkpoints.Store)))
		ann, bo := connect(t, h, "ann"), connect(t, h, "bo")

		booking := must(h.Reserve(ctx, lobby.Reservation{
			Mode: "drag", Kind: lobby.Quick,
			Players: []lobby.Player{{ID: "ann", Name: "Ann"}, {ID: "bo", Name: "Bo"}},
		}))

		check(ann.Join(ctx, wire.Join{Way: wire.JoinToken, Token: booking.Tokens[0]}))
		check(bo.Join(ctx, wire.Join{Way: wire.JoinToken, Token: booking.Tokens[1]}))
		racers := []*racer{{Client: ann}, {Client: bo, reaction: 3 * time.Second}}
		raceUntil(t, racers, (*racer).isRated)
		assert.Regexp(t, `^\d+ \(-\d+\)$`, ratingLine(&racers[1].view))

		ann.Notices(nil)
		check(ann.Command(wire.Command{Kind: wire.CommandRatings, Mode: "drag"}))
		synctest.Wait()
		board := ann.Notices(nil)[0].Board
		assert.Equal(t, "2000-01", board.Season)
		assert.Equal(t, wire.Placing{Rank: 1, Name: "Ann", Points: racers[0].view.State.Seats[0].Rating, Own: true}, board.Top[0])

		boards := must(scoring.NewBoards(store))
		best := must(boards.Page(ctx, "rating/drag/season/2000-01", 0, 100))
		hers := must(ladder.Rating(ctx, "ann", time.Now()))

		assert.Len(t, best, 2)
		assert.Equal(t, best[0].Points, hers.Points())
	})
}

// racer is a bot client. Of two racers, the one with the shorter reaction wins.
type racer struct {
	*client.Client
	reaction time.Duration
	view     client.View
}

func (r *racer) drive() {
	r.View(&r.view)
	switch d := &r.view.Dash; {
	case r.view.MatchConfig == nil || d.Done:
	case !d.Throttle && d.Green && d.Now >= d.Lights.Green+r.reaction:
		_ = r.Press(drag.ThrottleDown, 0) // refused while the host is away
	case d.ShiftLight:
		_ = r.Press(drag.Shift, 0)
	}
}

func (r *racer) isIn(phase string) bool { return r.view.State != nil && r.view.State.Phase == phase }
func (r *racer) isRated() bool          { return r.isIn("finished") && ratingLine(&r.view) != "" }

func raceUntil(t *testing.T, racers []*racer, done func(*racer) bool) {
	for began := time.Now(); slices.ContainsFunc(racers, func(r *racer) bool { return !done(r) }); {
		require.Less(t, time.Since(began), 5*time.Minute)
		time.Sleep(50 * time.Millisecond)
		for _, r := range racers {
			r.drive()
		}
	}
}

// faultyStore is a store of ratings that can be down, or can store a match and then fail to say so.
type faultyStore struct {
	memstore.Keyed
	down, mute atomic.Bool
	calls      atomic.Int64
}

func (s *faultyStore) UpdateAll(ctx context.Context, keys, players []string, edit func([]scoring.Change) error) error {
	if s.down.Load() {
		return errors.New("the database is down")
	}
	s.calls.Add(1)
	err := s.Keyed.UpdateAll(ctx, keys, players, edit)
	if s.mute.Load() {
		return errors.New("the database's answer was lost")
	}
	return err
}

// service is a host that can crash, and its stores.
type service struct {
	t       *testing.T
	ratings faultyStore
	saved   resume.Store
	host    atomic.Pointer[host.Host]
	stop    func()

	mu      sync.Mutex
	results map[string]lobby.Result // by match
}

func (s *service) start() {
	config := rankedConfig(monthlyLadder(&s.ratings), s.saved)
	oneRun := drag.DefaultConfig()
	oneRun.Runs = 1
	config.Lobby.Modes[0] = dragmatch.Mode("drag", oneRun)
	config.Lobby.Modes[0].Seats = 2 // so that no bot's luck comes into it
	config.Shards, config.Logger = 2, slog.New(slog.DiscardHandler)
	config.Results = func(_ context.Context, result lobby.Result) error {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.results[result.Match] = result
		return nil
	}
	h, stopped := must(host.New(config)), make(chan error)
	ctx, cancel := context.WithCancel(context.Background())
	go func() { stopped <- h.Run(ctx) }()
	s.host.Store(h)
	s.stop = func() {
		cancel()
		<-stopped // which names whatever it could not deliver
	}
}

// onTheSecond waits for a whole second, so that players come at the same point of the host's timers in every season.
func onTheSecond() { time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second))) }

// crash starts a host that has only what the old one had saved by now.
func (s *service) crash() {
	ctx, survived := s.t.Context(), new(checkpoints.Store)
	synctest.Wait()
	for _, id := range must(s.saved.Keys(ctx)) {
		check(survived.Save(ctx, id, must(s.saved.Load(ctx, id))[0]))
	}
	s.stop()
	onTheSecond()
	s.saved = survived
	s.ratings.down.Store(false)
	s.ratings.mute.Store(false)
	s.start()
}

func (s *service) racer(id string, reaction time.Duration) *racer {
	config := client.DefaultConfig(func(context.Context, string) (netplay.Conn, error) {
		near, far := netplay.Pipe()
		go s.host.Load().Serve(context.Background(), far, id)
		return near, nil
	}, "in memory")
	config.Player = id
	c := must(client.New(config))
	s.t.Cleanup(func() { _ = c.Close() })
	return &racer{Client: c, reaction: reaction}
}

// season is how six racers got on.
type season struct {
	ratings    []rating.Rating
	shown      [][]string // by round and racer
	deliveries int64      // that reached the store of ratings
}

// playSeason plays rounds of three duels each. In each round it calls fault, if there is one, as the matches begin.
func playSeason(t *testing.T, faults []func(*service, []*racer)) (played season) {
	synctest.Test(t, func(t *testing.T) {
		s := &service{t: t, saved: new(checkpoints.Store), results: map[string]lobby.Result{}}
		s.start()
		defer func() { s.stop() }()
		var racers []*racer
		for i := range 6 {
			racers = append(racers, s.racer(fmt.Sprint(i), time.Duration(i)*500*time.Millisecond))
		}
		for round, fault := range faults {
			onTheSecond()
			for i, r := range racers {
				if round == 0 {
					check(r.Join(t.Context(), wire.Join{Way: wire.JoinQuick, Mode: "drag", Name: fmt.Sprint("Racer ", i)}))
				} else {
					check(r.Command(wire.Command{Kind: wire.CommandAgain}))
				}
				time.Sleep(10 * time.Millisecond)
			}
			raceUntil(t, racers, func(r *racer) bool { return r.isIn("playing") })
			if fault != nil {
				fault(s, racers)
			}
			raceUntil(t, racers, (*racer).isRated)
			var shown []string
			for _, r := range racers {
				shown = append(shown, ratingLine(&r.view))
			}
			played.shown = append(played.shown, shown)
		}

		played.deliveries = s.ratings.calls.Load()
		once := monthlyLadder(new(memstore.Keyed))
		s.mu.Lock()
		defer s.mu.Unlock()
		for _, result := range slices.SortedFunc(maps.Values(s.results), func(a, b lobby.Result) int { return int(a.EndedAt - b.EndedAt) }) {
			must(once.Record(t.Context(), result.Rating()))
		}
		for i := range racers {
			r := must(monthlyLadder(&s.ratings).Rating(t.Context(), fmt.Sprint(i), time.Time{}))
			require.Equal(t, must(once.Rating(t.Context(), fmt.Sprint(i), time.Time{})), r, "each match counts once, in order")
			played.ratings = append(played.ratings, r)
		}
	})
	return played
}

func TestASeasonsRatingsAreTheSameThroughCrashesAndRedeliveries(t *testing.T) {
	finish := func(s *service, racers []*racer) {
		raceUntil(s.t, racers, func(r *racer) bool { return r.isIn("finished") })
		time.Sleep(3 * time.Second)
	}
	faults := []func(*service, []*racer){
		nil,
		func(s *service, racers []*racer) { // in the middle of a run
			raceUntil(s.t, racers[:1], func(r *racer) bool { return r.view.Dash.Gear == 3 })
			s.crash()
		},
		func(s *service, racers []*racer) { // with the matches stored, and the host unaware of that
			s.ratings.mute.Store(true)
			finish(s, racers)
			s.crash()
		},
		func(s *service, racers []*racer) { // with the matches over, and not yet stored
			s.ratings.down.Store(true)
			finish(s, racers)
			s.crash()
		},
		nil, nil,
	}
	calm, stormy := playSeason(t, make([]func(*service, []*racer), len(faults))), playSeason(t, faults)

	assert.EqualValues(t, 3*len(faults), calm.deliveries)
	assert.Greater(t, stormy.deliveries, calm.deliveries)
	assert.Equal(t, calm.shown, stormy.shown)
	for i, r := range stormy.ratings {
		assert.Equal(t, len(faults), r.Races)
		// The crashes have made the season a minute longer, and a rating's uncertainty grows with time.
		assert.InDelta(t, calm.ratings[i].Value, r.Value, 0.01)
		assert.InDelta(t, calm.ratings[i].Uncertainty, r.Uncertainty, 0.01)
	}
	assert.Greater(t, calm.ratings[0].Value, calm.ratings[5].Value+300)
}
