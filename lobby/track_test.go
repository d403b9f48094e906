package lobby_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/lobby/timeattack"
	"github.com/racekit-go/racekit/lobby/weekend"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/resume/memstore"
	"github.com/racekit-go/racekit/resume/trackstore"
	"github.com/racekit-go/racekit/scoring"
	boards "github.com/racekit-go/racekit/scoring/memstore"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// shelf is a store of three circuits.
type shelf struct {
	*trackstore.Store
	bytes *memstore.Store
	ids   []string
	roads []*track.Track
	down  bool
}

func newShelf(t *testing.T) *shelf {
	s := &shelf{bytes: new(memstore.Store)}
	s.Store = trackstore.New(s.bytes)
	for seed := range uint64(3) {
		road := must(track.DefaultCircuits().Generate(seed))
		s.roads, s.ids = append(s.roads, road), append(s.ids, must(s.Put(t.Context(), road)))
	}
	return s
}

func (s *shelf) Get(ctx context.Context, id string) (*track.Track, error) {
	if s.down {
		return nil, errors.New("the store is down")
	}
	return s.Store.Get(ctx, id)
}

func (s *shelf) modes() map[string]lobby.Mode {
	set, league, trial := raceset.DefaultConfig(), weekend.DefaultConfig(), timeattack.DefaultConfig()
	set.Store, league.Store, trial.Store = s, s, s
	set.Race.TimeLimit, trial.Name = time.Second, "m"
	weekends := weekend.Mode("m", league)
	weekends.Seats = 4
	return map[string]lobby.Mode{"set": raceset.Mode("m", set), "weekend": weekends, "time attack": timeattack.Mode(trial)}
}

func chosenID(room *lobby.Room) string {
	var v lobby.View
	room.View(&v)
	return v.Track.ID
}

func TestAChosenTrackOutlivesRestoresAndAChangeOfTheList(t *testing.T) {
	t.Parallel()
	s := newShelf(t)
	for name, mode := range s.modes() {
		mode.Rotation = s.ids[:2]
		ticket := must(must(tryLobby(mode)).Host("m", lobby.Player{ID: "ann"}))
		require.NoError(t, ticket.Room.Do(ticket, lobby.Track{ID: s.ids[1], Name: "not the store's"}), name)
		restore := func() {
			s.Store, mode.Rotation = trackstore.New(s.bytes), s.ids[2:]
			next := must(tryLobby(mode))
			must(next.Restore(must(ticket.Room.AppendBinary(nil))))
			ticket = must(next.Reconnect(ticket.Token))
		}
		restore()
		require.NoError(t, ticket.Room.Start(ticket))
		for range 5 {
			ticket.Room.Advance(time.Second, nil)
		}
		before := raceOf(ticket.Room).Hash()
		restore()
		r := raceOf(ticket.Room)
		assert.Equal(t, before, r.Hash(), name)
		assert.Equal(t, s.roads[1].Length(), r.Track().Length(), name)
		assert.Greater(t, r.Config().TimeLimit, time.Minute, "%s has time for the track", name)
		assert.ErrorIs(t, ticket.Room.Direct(lobby.Track{ID: s.ids[0]}), sim.ErrPhase)

		var v lobby.View
		ticket.Room.View(&v)
		assert.Equal(t, lobby.Track{ID: s.ids[1]}, v.Track)
		playing := must(ticket.Room.AppendBinary(nil))
		ticket.Room.Close()
		assert.Equal(t, s.ids[1], ticket.Room.Results()[0].Track)

		next := must(tryLobby(mode))
		s.down = true
		_, err := next.Restore(playing)
		assert.ErrorContains(t, err, "the store is down", "%s is not moved to another track", name)
		s.down = false
	}
}

func TestRoomsTakeARotationInTurnAndAChoiceStays(t *testing.T) {
	s := newShelf(t)
	config := timeattack.DefaultConfig()
	config.Store = s
	mode := timeattack.Mode(config)
	mode.Rotation = s.ids
	l := must(tryLobby(mode))
	var ticket lobby.Ticket
	for turn := range 5 {
		ticket = must(l.Host(mode.Name, lobby.Player{}))
		assert.Equal(t, s.ids[turn%3], chosenID(ticket.Room))
	}
	again := func() string {
		require.NoError(t, ticket.Room.Start(ticket))
		require.NoError(t, raceOf(ticket.Room).End())
		ticket.Room.Advance(time.Second, nil)
		return chosenID(must(l.PlayAgain(ticket)).Room)
	}
	assert.Equal(t, []string{s.ids[2], s.ids[0]}, []string{again(), again()})
	require.NoError(t, ticket.Room.Do(ticket, lobby.Track{ID: s.ids[1]}))
	assert.Equal(t, s.ids[1], again())
	require.NoError(t, ticket.Room.Direct(lobby.Track{}))
	assert.Equal(t, []string{s.ids[2], s.ids[0]}, []string{chosenID(ticket.Room), again()})
}

func TestARefusedTrackChangesNothing(t *testing.T) {
	s := newShelf(t)
	mode, route, missing := s.modes()["set"], must(s.Put(t.Context(), stuntTrack(1))), strings.Repeat("0", 64)
	mode.Rotation, mode.HostTracks = s.ids[:1], func(id string) bool { return id != s.ids[2] }
	l := must(tryLobby(mode))
	host := must(l.Host("m", lobby.Player{ID: "ann"}))
	room := host.Room
	var v lobby.View
	room.View(&v)
	assert.ErrorIs(t, room.Do(must(l.Join(v.Code, lobby.Player{ID: "bob"})), lobby.Track{ID: s.ids[1]}), lobby.ErrNotHost)
	for id, cause := range map[string]string{s.ids[2]: "may not choose", route: "does not suit", missing: "there is no track", "../x": "not a track's id"} {
		err := room.Do(host, lobby.Track{ID: id})
		assert.ErrorIs(t, err, sim.ErrInvalid)
		assert.ErrorContains(t, err, cause)
		assert.Equal(t, s.ids[0], chosenID(room))
	}
	assert.NoError(t, room.Direct(lobby.Track{ID: s.ids[2]}), "the backend may choose any")

	mode.Rotation = []string{s.ids[0], route}
	_, err := tryLobby(mode)
	assert.ErrorContains(t, err, "Rotation[1]")
	mode = raceset.Mode("m", raceset.DefaultConfig())
	mode.Rotation = s.ids
	_, err = tryLobby(mode)
	assert.ErrorContains(t, err, "need a Store")
}

func TestARepeatedReservationIsTheSameWhetherOrNotItsTrackIsLoaded(t *testing.T) {
	s := newShelf(t)
	mode := s.modes()["set"]
	l := must(tryLobby(mode))
	reserve := func(on lobby.Track) *lobby.Room {
		room, _, err := l.Reserve(lobby.Reservation{Mode: "m", Kind: lobby.Booked, Players: []lobby.Player{{ID: "ann"}}, Track: on})
		require.NoError(t, err)
		assert.Equal(t, on.ID, chosenID(room))
		return room
	}
	first := reserve(lobby.Track{ID: s.ids[0]})
	assert.Same(t, first, reserve(must(mode.LoadTrack(t.Context(), s.ids[0]))))
	assert.NotSame(t, first, reserve(lobby.Track{ID: s.ids[1]}))
}

func TestEachChosenTrackHasItsOwnRecordBoard(t *testing.T) {
	t.Parallel()
	s, records := newShelf(t), must(scoring.NewBoards(new(boards.Keyed)))
	id := must(s.Put(t.Context(), stuntTrack(2)))
	config := timeattack.RigidConfig(physics.SportsCar(), stuntTrack(1))
	config.Store = s
	config.Refused = func(_ string, reason error) { t.Error(reason) }
	course := must(config.CourseOn(t.Context(), id, 0))
	inputs := pilotInputs(course)

	ticket := must(must(tryLobby(timeattack.Mode(config))).Host(config.Name, lobby.Player{ID: "ann"}))
	room := ticket.Room
	require.NoError(t, errors.Join(room.Direct(lobby.Track{ID: id}), room.Start(ticket)))
	for len(room.Results()) == 0 {
		require.NoError(t, room.Do(ticket, raceset.Drive(inputs[raceOf(room).Tick()])))
		room.Advance(sim.TickTime, nil)
	}
	referee := must(timeattack.NewReferee(config, records))
	s.Store, s.down = trackstore.New(s.bytes), true
	require.Error(t, referee.Results(t.Context(), room.Results()[0]), "so that it is tried again")
	s.down = false
	require.NoError(t, referee.Results(t.Context(), room.Results()[0]))
	assert.Equal(t, []string{course.Key()}, must(records.Keys(t.Context(), "")))
	assert.Contains(t, course.Key(), "/"+id+"/")
	assert.Equal(t, room.Results()[0].Scores[0].Time, must(referee.Record(t.Context(), course)).Time)
}
