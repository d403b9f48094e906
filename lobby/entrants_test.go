package lobby_test

import (
	"errors"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/drag"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/dragmatch"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/lobby/timeattack"
	"github.com/racekit-go/racekit/lobby/weekend"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

// lap is a studio's own game on a heat: one lap, for whoever is there at the start.
type lap struct{ raceset.Heat }

func lapParts(cars int) (race.Parts, error) {
	seats := make([]lobby.Seat, cars)
	for i := range seats {
		seats[i] = lobby.Seat{Occupant: lobby.Human, Name: string(rune('A' + i))}
	}
	return slotRacing(raceset.DefaultConfig()).Parts(ring, seats, 0, func(int) raceset.Assignment { return raceset.Assignment{Pace: 1} })
}

func (g *lap) Start(field lobby.Field) error {
	config := race.DefaultConfig()
	config.Laps = 1
	g.Seat(field.Seats, raceset.Server)
	return g.Run(must(must(lapParts(2)).New(config)), []int{0, 1})
}

func (g *lap) UnmarshalBinary(data []byte) error { return g.Restore(data, must(lapParts(2))) }

func (g *lap) Scores() (scores []lobby.Score) {
	if g.Race() == nil || g.Race().Phase() != race.Over {
		return nil
	}
	for _, r := range g.Race().Results() {
		seat := int(r.Name[0] - 'A')
		scores = append(scores, lobby.Score{Seat: seat, Points: 3 - r.Place, Earned: g.Earned(seat)})
	}
	return scores
}

// everyGame has a mode of each of racekit's games, and two of a studio's own. Their cars are slot cars, and a lap takes about 10 s.
var everyGame = func() lobby.Config {
	set := slotRacing(raceset.DefaultConfig())
	set.Races, set.Race.Laps, set.Break = 2, 1, 0
	duel := set
	duel.Races = 1

	event := weekend.DefaultConfig()
	event.Sessions = []weekend.Session{{Kind: weekend.Qualifying, Duration: 30 * time.Second}, {Kind: weekend.Race, Laps: 2}}
	event.Tracks, event.NewDriver, event.Break = set.Tracks, set.NewDriver, 2*time.Second
	event.Choices = []raceset.Choice{{Name: "slot", New: set.NewVehicle}}
	event.Team = func(p lobby.Player) string { return p.Loadout.Extra }
	league := weekend.Mode("weekend", event)
	league.Seats, league.MinSeats = 4, 4

	stage := timeattack.DefaultConfig()
	stage.Tracks, stage.NewVehicle = set.Tracks, set.NewVehicle

	sets := raceset.Mode("set", set)
	sets.Seats = 4
	config := lobby.DefaultConfig(
		sets, raceset.Mode("duel", duel), league, timeattack.Mode(stage), dragmatch.Mode("drag", drag.DefaultConfig()),
		lobby.Mode{Name: "lap", Seats: 2, MinSeats: 2, Empty: 30 * time.Second, NewGame: func() (lobby.Game, error) { return new(lap), nil }},
		lobby.Mode{Name: "parlour", Seats: 4, Empty: 30 * time.Second, NewGame: func() (lobby.Game, error) { return new(parlour), nil }},
	)
	config.KeepResults = true
	return config
}()

func gamesLobby(seed byte) *lobby.Lobby {
	return must(lobby.New(everyGame, rand.NewChaCha8([32]byte{seed}), noon))
}

// booked starts a game for some players, and returns their tickets.
func booked(t *testing.T, l *lobby.Lobby, mode string, ids ...string) (r *lobby.Room, tickets []lobby.Ticket) {
	r, tokens := reserve(t, l, lobby.Reservation{Mode: mode, Kind: lobby.Booked, Players: people(ids...), Ranked: mode == "set" || mode == "duel"})
	for _, token := range tokens {
		tickets = append(tickets, must(l.Reconnect(token)))
	}
	return r, tickets
}

// hosted starts a private weekend, and returns its players' tickets.
func hosted(t *testing.T, l *lobby.Lobby, players ...lobby.Player) (r *lobby.Room, tickets []lobby.Ticket) {
	host := must(l.Host("weekend", players[0]))
	r, tickets = host.Room, []lobby.Ticket{host}
	for _, p := range players[1:] {
		tickets = append(tickets, must(l.Join(view(r).Code, p)))
	}
	require.NoError(t, r.Start(host))
	return r, tickets
}

// driveUntil holds some players' throttles open until something is so.
func driveUntil(t *testing.T, r *lobby.Room, done func() bool, drivers ...lobby.Ticket) {
	for range 10_000 {
		if done() {
			return
		}
		for _, ticket := range drivers {
			_ = r.Do(ticket, raceset.Drive{Throttle: 100}) // refused between races
		}
		wait(r, 100*time.Millisecond)
	}
	require.FailNow(t, "it never came about")
}

func over(r *lobby.Room) func() bool { return func() bool { return r.Phase() != lobby.Playing } }

func inSession(r *lobby.Room, number int) func() bool {
	return func() bool { return r.Game().(*weekend.Weekend).View().Number == number }
}

// flagged reports whether a car has finished the race that is on.
func flagged(r *lobby.Room) bool {
	game, ok := lobby.As[interface{ Race() *race.Race }](r.Game())
	if !ok || game.Race() == nil {
		return false
	}
	return game.Race().Results()[0].Finished
}

func onlyResult(t *testing.T, r *lobby.Room) lobby.Result {
	require.NoError(t, r.Err())
	require.Len(t, r.Results(), 1)
	return r.Results()[0]
}

func scoreOf(t *testing.T, result lobby.Result, id string) (found lobby.Score) {
	count := 0
	for _, score := range result.Scores {
		if result.Players[score.Seat].ID == id {
			found = score
			count++
		}
	}
	require.Equal(t, 1, count, "the scores of %s", id)
	return found
}

func TestAnIDThatIsConnectedGetsNoSecondSeat(t *testing.T) {
	l, ann := gamesLobby(0), lobby.Player{ID: "ann"}
	assert.NotSame(t, must(l.Quick("drag", ann)).Room, must(l.Quick("drag", ann)).Room)

	first := must(l.Host("set", ann))
	second := must(l.Join(view(first.Room).Code, ann))
	assert.Equal(t, first.Token, second.Token)
	assert.ErrorIs(t, first.Room.Start(first), lobby.ErrStale)
	assert.NoError(t, first.Room.Start(second))
}

func TestADriverWhoLeavesAndRejoinsAWeekendHasOneCarAndOneScore(t *testing.T) {
	l := gamesLobby(0)
	r, tickets := hosted(t, l, people("ann", "bo")...)
	bo := tickets[1]
	rejoin := func() {
		wait(r, 2*time.Second)
		require.NoError(t, r.Leave(bo))
		old := bo
		bo = must(l.Join(view(r).Code, lobby.Player{ID: "bo"}))
		assert.Equal(t, old.Seat, bo.Seat)
		assert.ErrorIs(t, refusal(l.Reconnect(old.Token)), lobby.ErrSeatLost)
	}
	for range 3 {
		rejoin()
	}
	driveUntil(t, r, inSession(r, 2), bo)
	rejoin()
	driveUntil(t, r, over(r), bo)
	result := onlyResult(t, r)
	assert.Len(t, result.Races[1], 4)
	assert.Equal(t, 25, scoreOf(t, result, "bo").Points)
	assert.True(t, scoreOf(t, result, "bo").Earned)
}

func TestAPlayerWhoIsBarredCannotRejoin(t *testing.T) {
	l := gamesLobby(0)
	r, _ := hosted(t, l, people("ann", "bo")...)
	require.NoError(t, r.Bar("bo"))
	refuses(t, r, lobby.ErrBarred, func() error { return refusal(l.Join(view(r).Code, lobby.Player{ID: "bo"})) })
}

func TestAFriendWhoComesLateTakesABotsPlace(t *testing.T) {
	l := gamesLobby(0)
	r, _ := hosted(t, l, people("ann")...)
	wait(r, 5*time.Second)
	var friends []lobby.Ticket
	for _, id := range []string{"bo", "cy", "di"} {
		friends = append(friends, must(l.Join(view(r).Code, lobby.Player{ID: id, Name: id})))
		assert.NoError(t, r.Do(friends[len(friends)-1], raceset.Drive{Throttle: 100}), "with a car at once")
	}
	assert.ErrorIs(t, refusal(l.Join(view(r).Code, lobby.Player{ID: "ed"})), lobby.ErrFull)
	_, err := gamesLobby(1).Restore(must(r.AppendBinary(nil)))
	require.NoError(t, err)

	driveUntil(t, r, over(r), friends...)
	result := onlyResult(t, r)
	var raced []string
	for _, car := range result.Races[1] {
		raced = append(raced, car.Name)
	}
	assert.ElementsMatch(t, []string{"Player 1", "bo", "cy", "di"}, raced)
	assert.ElementsMatch(t, raced, result.Cars)
}

func TestABotGivesUpItsPlaceOnAFullGrid(t *testing.T) {
	config := everyGame
	config.Modes = []lobby.Mode{everyGame.Modes[2]}
	cars := min(ring.GridSize(), weekend.MaxCars)
	config.Modes[0].Seats, config.Modes[0].MinSeats = cars+2, cars
	l := must(lobby.New(config, rand.NewChaCha8([32]byte{}), noon))
	r, _ := hosted(t, l, people("ann")...)
	bo := must(l.Join(view(r).Code, lobby.Player{ID: "bo"}))
	r.Close()
	result := onlyResult(t, r)
	assert.Len(t, result.Races[1], cars)
	assert.NotEmpty(t, result.Cars[bo.Seat])
}

func TestARepeatedReservationGivesTheSameAnswer(t *testing.T) {
	for _, kind := range []lobby.Kind{lobby.Quick, lobby.Private, lobby.Booked} {
		l := gamesLobby(0)
		asked := lobby.Reservation{Mode: "set", Kind: kind, Players: people("ann", "", "bo")}
		if kind != lobby.Quick {
			asked.Options = raceset.Options{Laps: 1, Pace: 1}
		}
		r, tokens := reserve(t, l, asked)
		repeat := func(when string) {
			before := must(r.AppendBinary(nil))
			asked.Wait += time.Second
			again, same := reserve(t, l, asked)
			assert.Same(t, r, again, "%v, %s", kind, when)
			assert.Equal(t, tokens, same, "%v, %s", kind, when)
			assert.Equal(t, before, must(r.AppendBinary(nil)), "%v, %s", kind, when)
		}
		repeat("at once")
		l = gamesLobby(1)
		r = must(l.Restore(must(r.AppendBinary(nil))))
		repeat("after a crash")
		ann, _, bo := must(l.Reconnect(tokens[0])), must(l.Reconnect(tokens[1])), must(l.Reconnect(tokens[2]))
		_ = r.Start(ann) // a booked room has started by itself
		require.NoError(t, r.Leave(bo))
		repeat("in play")
		driveUntil(t, r, over(r), ann)
		rematch, _ := reserve(t, l, asked)
		assert.NotSame(t, r, rematch, kind)
	}
}

func TestAReservationInARoomKeepsTheSeatsThatItsPlayersHave(t *testing.T) {
	l := gamesLobby(0)
	ann := must(l.Host("set", lobby.Player{ID: "ann"}))
	asked := lobby.Reservation{Room: ann.Room.ID(), Players: people("bo", "ann")}
	r, tokens := reserve(t, l, asked)
	_, again := reserve(t, l, asked)
	assert.Equal(t, []string{tokens[0], ann.Token}, again)
	assert.Equal(t, people("ann", "bo", "", ""), r.Players())

	require.NoError(t, r.Kick(1))
	_, again = reserve(t, l, asked)
	assert.NoError(t, refusal(l.Reconnect(again[0])), "a seat that was given up is booked afresh")
}

func TestAKeyTellsReservationsApart(t *testing.T) {
	l := gamesLobby(0)
	room := func(key string, ids ...string) *lobby.Room {
		r, _ := reserve(t, l, lobby.Reservation{Mode: "set", Kind: lobby.Booked, Players: people(ids...), Key: key})
		return r
	}
	first := room("heat 1", "ann", "bo")
	assert.NotSame(t, first, room("heat 2", "ann", "bo"))
	assert.NotSame(t, room("", "", ""), room("", "", ""))
	assert.Same(t, room("guests", "", ""), room("guests", "", ""))
	refuses(t, first, sim.ErrInvalid, reserving(l, lobby.Reservation{Mode: "set", Kind: lobby.Booked, Players: people("ann", "cy"), Key: "heat 1"}))
}

func TestAWinnerWhoLeavesKeepsTheWinWhenTheLoserQuits(t *testing.T) {
	for _, mode := range []string{"duel", "set", "weekend", "lap"} {
		t.Run(mode, func(t *testing.T) {
			r, tickets := booked(t, gamesLobby(0), mode, "ann", "bo")
			driveUntil(t, r, func() bool { return inLastRace(r) && flagged(r) }, tickets[0])
			require.Equal(t, lobby.Playing, r.Phase())
			require.NoError(t, errors.Join(r.Leave(tickets[0]), r.Leave(tickets[1])))

			require.Equal(t, lobby.Closed, r.Phase())
			result := onlyResult(t, r)
			assert.False(t, result.Abandoned)
			assert.Equal(t, scoreOf(t, result, "ann"), result.Scores[0])
			assert.True(t, result.Scores[0].Earned)
			assert.False(t, scoreOf(t, result, "bo").Earned)
			assert.Equal(t, []lobby.Presence{lobby.Left, lobby.Left}, []lobby.Presence{result.Seats[0].Presence, result.Seats[1].Presence})
			assert.Equal(t, view(r).Ranked, len(r.Entries()) == 1)
			assert.Equal(t, r.Results(), must(gamesLobby(1).Restore(must(r.AppendBinary(nil)))).Results())
		})
	}
}

// inLastRace reports whether the game has no race after the one that it is at.
func inLastRace(r *lobby.Room) bool {
	switch game := r.Game().(type) {
	case *raceset.Set:
		return setView(r).Number == setView(r).Races
	case *weekend.Weekend:
		return game.View().Number == game.View().Sessions
	}
	return true
}

func TestEveryGameGivesAResultHoweverItsRoomCloses(t *testing.T) {
	ways := map[string]func(*lobby.Room, lobby.Ticket){
		"left":    func(r *lobby.Room, ann lobby.Ticket) { _ = r.Leave(ann) },
		"kicked":  func(r *lobby.Room, ann lobby.Ticket) { _ = r.Kick(ann.Seat) },
		"closed":  func(r *lobby.Room, _ lobby.Ticket) { r.Close() },
		"on hold": func(r *lobby.Room, _ lobby.Ticket) { r.Hold(time.Hour); r.Close() },
	}
	for _, mode := range everyGame.Modes {
		for way, end := range ways {
			t.Run(mode.Name+"/"+way, func(t *testing.T) {
				r, tokens := reserve(t, gamesLobby(0), lobby.Reservation{Mode: mode.Name, Kind: lobby.Booked, Players: people("ann"), Bots: min(mode.Seats-1, 2)})
				l := gamesLobby(1)
				r = must(l.Restore(must(r.AppendBinary(nil))))
				ann := must(l.Reconnect(tokens[0]))
				_ = r.Do(ann, raceset.Drive{Throttle: 100}) // refused by a game that has no cars
				wait(r, 6*time.Second)
				end(r, ann)

				result := onlyResult(t, r)
				assert.True(t, result.Abandoned)
				assert.False(t, scoreOf(t, result, "ann").Earned)
				assert.Equal(t, way == "left" || way == "kicked", result.Seats[0].Presence == lobby.Left)
				assert.Contains(t, wait(r, 0), lobby.Event{Kind: lobby.Ended, To: lobby.Everyone, Seat: lobby.NoSeat})
			})
		}
	}
}

func TestAnAbandonedSetKeepsItsRacesAndGraduatesAndRanksNobody(t *testing.T) {
	r, tickets := booked(t, gamesLobby(0), "set", "ann")
	driveUntil(t, r, func() bool { return setView(r).Phase == raceset.Banner }, tickets...)
	require.NoError(t, r.Leave(tickets[0]))
	result := onlyResult(t, r)
	assert.Equal(t, []any{true, 1, 10}, []any{result.Abandoned, len(result.Races), result.Scores[0].Points})
	assert.Empty(t, r.Entries())

	rookie := must(gamesLobby(0).Quick("set", lobby.Player{Rookie: true})).Room
	rookie.Close()
	assert.True(t, view(rookie).Seats[0].Rookie)
}

func TestAWeekendThatIsAbandonedInQualifyingScoresNothingForItsRace(t *testing.T) {
	r, tickets := booked(t, gamesLobby(0), "weekend", "ann")
	require.NoError(t, r.Do(tickets[0], raceset.Drive{Throttle: 100}))
	wait(r, 20*time.Second)
	r.Close()
	result := onlyResult(t, r)
	require.Len(t, result.Races, 2)
	assert.Positive(t, result.Races[0][0].BestLap)
	for _, line := range must(scoring.Standings(scoring.DefaultConfig(), result.Races[1])) {
		assert.Zero(t, line.Points, line.Name)
	}
	assert.Zero(t, result.Scores[0].Points)
}

func TestAGameThatPanicsGivesAnAbandonedResult(t *testing.T) {
	r, tickets := booked(t, gamesLobby(0), "parlour", "ann")
	require.ErrorContains(t, r.Say(tickets[0], "boom"), "boom")
	require.Len(t, r.Results(), 1)
	assert.Equal(t, []any{true, []lobby.Score{{}}}, []any{r.Results()[0].Abandoned, r.Results()[0].Scores})
}

func TestARoomThatIsRemovedGivesNoResult(t *testing.T) {
	l := gamesLobby(0)
	r, _ := booked(t, l, "set", "ann")
	l.Remove(r)
	assert.Empty(t, r.Results())
	assert.Zero(t, l.Len())
}

// dragRun has a player drive their lane until it is done.
func dragRun(t *testing.T, ticket lobby.Ticket) {
	r, v := ticket.Room, drag.View{}
	driveUntil(t, r, func() bool {
		r.Game().(*dragmatch.Game).Match().View(&v)
		dash := v.Lanes[ticket.Seat].Dash
		press := dragmatch.Press{Staging: v.Staging, Press: drag.Press{At: dash.Now, Action: drag.Shift}}
		if !dash.Throttle {
			press.Action = drag.ThrottleDown
		}
		if dash.ShiftLight || dash.Green && !dash.Throttle {
			_ = r.Do(ticket, press) // refused between runs
		}
		return v.Phase == drag.Running && dash.Done
	})
}

func nextDragRun(t *testing.T, r *lobby.Room, runs int) {
	driveUntil(t, r, func() bool { return len(r.Game().(*dragmatch.Game).Match().Log().Runs) == runs })
}

func TestLeavingAfterTheLastRunIsNoResignation(t *testing.T) {
	r, tickets := booked(t, gamesLobby(0), "drag", "ann", "bo")
	for run := range 3 {
		nextDragRun(t, r, run)
		dragRun(t, tickets[0])
	}
	require.NoError(t, errors.Join(r.Leave(tickets[0]), r.Leave(tickets[1])))
	result := onlyResult(t, r)
	assert.Equal(t, scoreOf(t, result, "ann"), result.Scores[0])
	assert.True(t, result.Scores[0].Earned)
}

func TestADragMatchThatTheBotDroveIsNotEarned(t *testing.T) {
	l := gamesLobby(0)
	r, tickets := booked(t, l, "drag", "ann", "bo")
	ann := tickets[0]
	for run := range 3 { // she is there as each run is staged, so her seat is never forfeit
		driveUntil(t, r, func() bool { return r.Game().(*dragmatch.Game).Match().Phase() == drag.Running })
		wait(r, time.Second)
		require.NoError(t, r.Drop(ann))
		nextDragRun(t, r, run+1)
		ann = must(l.Reconnect(ann.Token))
	}
	score := scoreOf(t, onlyResult(t, r), "ann")
	assert.Equal(t, []any{6, false}, []any{score.Points, score.Earned})
}

func TestOnlyDrivingInTheRaceEarnsAWeekendsResult(t *testing.T) {
	for _, qualifies := range []bool{false, true} {
		r, tickets := booked(t, gamesLobby(0), "weekend", "ann", "bo")
		drivers := tickets[1:]
		if qualifies {
			drivers = tickets
		}
		driveUntil(t, r, inSession(r, 2), drivers...)
		require.NoError(t, r.Drop(tickets[0]))
		driveUntil(t, r, over(r), tickets[1])
		result := onlyResult(t, r)
		assert.Positive(t, scoreOf(t, result, "ann").Points)
		assert.Equal(t, []bool{false, true}, []bool{scoreOf(t, result, "ann").Earned, scoreOf(t, result, "bo").Earned})
	}
}

func TestATeammateWhoNeverDroveEarnsNothing(t *testing.T) {
	team := lobby.Loadout{Extra: "Bricks"}
	r, tickets := hosted(t, gamesLobby(0), lobby.Player{ID: "ann", Loadout: team}, lobby.Player{ID: "bo", Loadout: team})
	driveUntil(t, r, over(r), tickets[0])
	result := onlyResult(t, r)
	assert.Equal(t, []bool{true, false}, []bool{scoreOf(t, result, "ann").Earned, scoreOf(t, result, "bo").Earned})
}

func TestStandingStillEarnsNothingOfWhatTheAIDrives(t *testing.T) {
	r, tickets := booked(t, gamesLobby(0), "duel", "ann")
	wait(r, time.Minute)
	require.NoError(t, r.Drop(tickets[0]))
	driveUntil(t, r, over(r))
	assert.Equal(t, 10, onlyResult(t, r).Scores[0].Points)
	assert.Empty(t, r.Entries())
}

func TestABoardTakesNoSetWithoutALapAndMarksAnEstimate(t *testing.T) {
	r, tickets := booked(t, gamesLobby(0), "set", "whole", "half", "crawled", "idle")
	driveUntil(t, r, func() bool {
		_ = r.Do(tickets[2], raceset.Drive{Throttle: 5}) // refused between races
		return setView(r).Number == 2
	}, tickets[:2]...)
	driveUntil(t, r, over(r), tickets[0])
	estimated := map[string]bool{}
	for _, e := range r.Entries() {
		estimated[e.Player] = e.Estimated
	}
	assert.Equal(t, map[string]bool{"whole": false, "half": true}, estimated)
	assert.Positive(t, scoreOf(t, onlyResult(t, r), "idle").Points, "a set gives every place its points")
}
