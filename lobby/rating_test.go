package lobby_test

import (
	"cmp"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/rating"
)

// ratedSet is a set of one race, between two players and six bots, in which ann is the quickest and bo the slowest.
type ratedSet struct {
	*lobby.Room
	lobby   *lobby.Lobby
	ann, bo lobby.Ticket
}

func newRatedSet(beforeStart func(*ratedSet)) *ratedSet {
	config := slotRacing(raceset.DefaultConfig())
	config.Races = 1
	s := &ratedSet{lobby: newQueue(raceset.Mode("rally", config)).Lobby}
	s.ann = must(s.lobby.Quick("rally", lobby.Player{ID: "ann", Skill: 1500}))
	s.bo = must(s.lobby.Quick("rally", lobby.Player{ID: "bo", Skill: 1500}))
	s.Room = s.ann.Room
	if beforeStart != nil {
		beforeStart(s)
	}
	_ = s.Start(s.ann)
	_ = s.Do(s.ann, raceset.Drive{Throttle: 100})
	_ = s.Do(s.bo, raceset.Drive{Throttle: 40})
	return s
}

// changes plays to the end, and returns the change in each player's value.
func (s *ratedSet) changes(t *testing.T) map[string]float64 {
	for len(s.Results()) == 0 {
		wait(s.Room, time.Second)
	}
	result := s.Results()[0]
	require.True(t, result.Rated)
	changes := map[string]float64{}
	for _, c := range must(rating.Rate(rating.Default(), nil, result.Rating())) {
		changes[c.Player] = c.After.Value - c.Before.Value
	}
	return changes
}

func TestQuittingIsNeverBetterThanLastAndNobodyIsBlamedForTheServer(t *testing.T) {
	usual := newRatedSet(nil).changes(t)
	win, last := usual["ann"], usual["bo"]
	require.True(t, win > 100 && last < -100, "%v", usual)
	const green, nearlyHome, home = 3 * time.Second, 16 * time.Second, 21 * time.Second
	for name, c := range map[string]struct {
		at      time.Duration
		do      func(*ratedSet)
		ann, bo int // the sign of the change
		annWins bool
	}{
		"leaving at the start":          {at: green, do: func(s *ratedSet) { _ = s.Leave(s.ann) }, ann: -1, bo: -1},
		"leaving with the race won":     {at: nearlyHome, do: func(s *ratedSet) { _ = s.Leave(s.ann) }, ann: -1, bo: -1},
		"dropping with the race won":    {at: nearlyHome, do: func(s *ratedSet) { _ = s.Drop(s.ann) }, ann: -1, bo: -1},
		"leaving after the flag":        {at: home, do: func(s *ratedSet) { _ = s.Leave(s.ann) }, ann: 1, bo: -1, annWins: true},
		"both leaving after the flag":   {at: home, do: func(s *ratedSet) { _, _ = s.Leave(s.ann), s.Leave(s.bo) }, ann: 1, bo: -1, annWins: true},
		"both leaving":                  {at: 9 * time.Second, do: func(s *ratedSet) { _, _ = s.Leave(s.ann), s.Leave(s.bo) }, ann: -1, bo: -1},
		"the backend closing the room":  {at: 9 * time.Second, do: func(s *ratedSet) { s.Close() }},
		"leaving a room that is closed": {at: 9 * time.Second, do: func(s *ratedSet) { _ = s.Leave(s.bo); s.Close() }, bo: -1},
		"losing the host for good":      {at: green, do: func(s *ratedSet) { s.Hold(time.Second) }},
		"a short drop": {at: 9 * time.Second, ann: 1, bo: -1, annWins: true, do: func(s *ratedSet) {
			_ = s.Drop(s.ann)
			wait(s.Room, time.Second)
			_ = s.Do(must(s.lobby.Reconnect(s.ann.Token)), raceset.Drive{Throttle: 100})
		}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newRatedSet(nil)
			wait(s.Room, c.at)
			require.Equal(t, c.at == home, raceView(s.Room).Cars[0].Finished)
			require.NotEqual(t, race.Over, raceView(s.Room).Phase)
			c.do(s)
			got := s.changes(t)
			assert.Equal(t, []int{c.ann, c.bo}, []int{cmp.Compare(got["ann"], 0), cmp.Compare(got["bo"], 0)}, "%v", got)
			if c.annWins {
				assert.InDelta(t, win, got["ann"], 1e-6)
			} else if c.ann < 0 {
				assert.InDelta(t, last, min(got["ann"], got["bo"]), 1e-6)
			}
		})
	}
}

func TestAPlayerWhoNeverCameToTheGridIsNotRatedButOneWhoIdlesIs(t *testing.T) {
	absent := newRatedSet(func(s *ratedSet) { _ = s.Drop(s.bo) })
	assert.NotContains(t, absent.changes(t), "bo")

	idle := newRatedSet(nil)
	require.NoError(t, idle.Do(idle.bo, raceset.Drive{}))
	assert.Less(t, idle.changes(t)["bo"], -100.0)
}

func TestACheatIsLastAndTheRestAreRatedWithoutIt(t *testing.T) {
	result := lobby.Result{
		Seats:   []lobby.Seat{{Occupant: lobby.Human}, {Occupant: lobby.Human}, {Occupant: lobby.Bot}, {Occupant: lobby.Human}},
		Players: []lobby.Player{{ID: "cheat"}, {ID: "bot 2"}, {}, {ID: "bo"}},
		Scores:  []lobby.Score{{Seat: 0, Points: 9, Unranked: true, Quit: true}, {Seat: 1, Points: 8, Earned: true}, {Seat: 2, Points: 6, Skill: 1400}, {Seat: 3, Earned: true}},
		Violations: []lobby.Violation{
			{Seat: 0, Violation: scoring.Violation{Serious: true}},
			{Seat: 1, Violation: scoring.Violation{Serious: true}}, // which a lenient game has let pass
		},
	}
	with := must(rating.Rate(rating.Default(), nil, result.Rating()))
	result.Scores = result.Scores[1:]
	assert.Equal(t, must(rating.Rate(rating.Default(), nil, result.Rating())), with[:2])
	assert.Greater(t, with[1].After.Value, with[1].Before.Value, "an id is never taken for a bot's")
	assert.Less(t, with[2].After.Value, with[2].Before.Value)
}

func TestOnlyRoomsOfStrangersAndRankedBookingsAreRated(t *testing.T) {
	for _, asked := range []lobby.Reservation{{Kind: lobby.Quick}, {Kind: lobby.Private}, {Kind: lobby.Booked}, {Kind: lobby.Booked, Ranked: true}} {
		q := newQueue()
		asked.Mode, asked.Players = "drag", []lobby.Player{{ID: "ann"}}
		r, tokens, err := q.Reserve(asked)
		require.NoError(t, err)
		_ = r.Start(must(q.Reconnect(tokens[0]))) // a booked room has started
		r.Close()
		assert.Equal(t, asked.Kind == lobby.Quick || asked.Ranked, r.Results()[0].Rated, "%+v", asked)
	}
}

func TestARoomKeepsTheRatingsThatItShowsAndPlaysAgainByThem(t *testing.T) {
	s := newRatedSet(nil)
	s.changes(t)
	changes := must(rating.Rate(rating.Default(), nil, s.Results()[0].Rating()))
	s.ShowRatings(changes)
	v := view(must(newLobby().Restore(must(s.AppendBinary(nil)))))
	assert.Equal(t, []int{changes[0].After.Points(), changes[1].After.Points(), 0}, v.Ratings[:3])
	assert.Equal(t, v.Ratings[1]-changes[1].Before.Points(), v.RatingChanges[1])
	assert.InDelta(t, changes[0].After.Value, view(must(s.lobby.PlayAgain(s.ann)).Room).Skill, 0.5)
}
