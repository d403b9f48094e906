package lobby_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/lobby/timeattack"
	"github.com/racekit-go/racekit/lobby/weekend"
	"github.com/racekit-go/racekit/scoring"
)

// meeting has a few people come to, leave and come back to the rooms of one mode, and notes what each game owes them.
type meeting struct {
	mode    lobby.Mode
	lobby   *lobby.Lobby
	crashes byte
	rooms   []*lobby.Room // closed ones too
	tickets []lobby.Ticket
	games   map[string]*owed // by match
}

// owed is what the result of a game that has started must say.
type owed struct {
	left, drove map[string]bool // by player id
	won         bool            // a car has finished its last race
}

var (
	regulars = rapid.SampledFrom([]string{"ann", "bo", "cy", "di", "ed"})
	orders   = rapid.SampledFrom([]lobby.Command{
		weekend.Next, weekend.RedFlag, weekend.Swap, timeattack.Restart{}, raceset.Respawn{},
		ruling("yellow"), ruling("green"), ruling("penalize 0 5s"), ruling("penalize 1 disqualify"), ruling("pardon 1 all"),
	})
)

func ruling(data string) lobby.Command { return raceset.RuleCommand{Kind: "stewards", Data: data} }

func drawPlayer(t *rapid.T, id string) lobby.Player {
	return lobby.Player{
		ID: id, Role: rapid.SampledFrom([]string{weekend.Admin, "", weekend.Official}).Draw(t, "role"),
		Loadout: lobby.Loadout{Extra: rapid.SampledFrom([]string{"", "Bricks"}).Draw(t, "team")},
	}
}

func (m *meeting) keepRoom(r *lobby.Room) {
	if !slices.Contains(m.rooms, r) {
		m.rooms = append(m.rooms, r)
	}
}

func (m *meeting) keep(ticket lobby.Ticket, err error) {
	if err != nil {
		return
	}
	m.keepRoom(ticket.Room)
	m.tickets = append(m.tickets, ticket)
	if game, id := m.playing(ticket); game != nil {
		game.left[id] = false
	}
}

// gameOf returns what a room's game owes, or nil unless it is playing.
func (m *meeting) gameOf(r *lobby.Room) *owed {
	if r.Phase() != lobby.Playing {
		return nil
	}
	match := view(r).Match
	if m.games[match] == nil {
		m.games[match] = &owed{left: map[string]bool{}, drove: map[string]bool{}}
	}
	return m.games[match]
}

// playing returns the game and the id of a ticket that is good, in a room that is playing.
func (m *meeting) playing(ticket lobby.Ticket) (*owed, string) {
	p, err := ticket.Room.Player(ticket)
	if err != nil {
		return nil, ""
	}
	return m.gameOf(ticket.Room), p.ID
}

func (m *meeting) ticket(t *rapid.T) lobby.Ticket {
	return m.tickets[len(m.tickets)-1-rapid.IntRange(0, len(m.tickets)-1).Draw(t, "ticket")]
}

func (m *meeting) join(t *rapid.T) {
	p, old := drawPlayer(t, regulars.Draw(t, "id")), m.ticket(t)
	switch rapid.IntRange(0, 5).Draw(t, "way") {
	case 3:
		m.keep(m.lobby.Reconnect(old.Token))
	case 4:
		m.keep(m.lobby.Quick(m.mode.Name, p))
	case 5:
		m.keep(m.lobby.PlayAgain(old))
	default:
		m.keep(m.lobby.Join(view(old.Room).Code, p))
	}
}

func (m *meeting) reserve(t *rapid.T) {
	asked := lobby.Reservation{Mode: m.mode.Name, Kind: rapid.SampledFrom([]lobby.Kind{lobby.Quick, lobby.Private, lobby.Booked}).Draw(t, "kind")}
	if rapid.Bool().Draw(t, "in a room") {
		asked.Room = m.ticket(t).Room.ID()
	}
	asked.Players = people(rapid.SliceOfNDistinct(regulars, 1, 2, rapid.ID).Draw(t, "party")...)
	r, tokens, err := m.lobby.Reserve(asked)
	if err != nil {
		return
	}
	m.keepRoom(r)
	before := must(r.AppendBinary(nil))
	again, same, err := m.lobby.Reserve(asked)
	require.NoError(t, err)
	require.Equal(t, []any{r.ID(), tokens, before}, []any{again.ID(), same, must(r.AppendBinary(nil))}, "a repeat")
	for _, token := range tokens {
		m.keep(m.lobby.Reconnect(token))
	}
}

func (m *meeting) depart(t *rapid.T) {
	ticket := m.ticket(t)
	game, id := m.playing(ticket)
	left := false
	switch r := ticket.Room; rapid.IntRange(0, 9).Draw(t, "way") {
	case 0, 1, 2, 3:
		left = r.Leave(ticket) == nil
	case 8:
		left = game != nil && r.Kick(ticket.Seat) == nil
	case 9:
		r.Close()
	default:
		_ = r.Drop(ticket) // refused for a stale ticket
	}
	if left && game != nil {
		game.left[id] = true
	}
}

// command gives an order. Any may be refused.
func (m *meeting) command(t *rapid.T) {
	ticket := m.ticket(t)
	switch r := ticket.Room; rapid.IntRange(0, 2).Draw(t, "from") {
	case 0:
		_ = r.Direct(orders.Draw(t, "order"))
	case 1:
		_ = r.Do(ticket, orders.Draw(t, "order"))
	default:
		_ = r.Start(ticket)
	}
}

// wait lets time pass, with Ann and Bo at the throttle. The others never drive.
func (m *meeting) wait(t *rapid.T) {
	for range rapid.SampledFrom([]int{1, 4, 9, 25, 45}).Draw(t, "seconds") {
		for _, ticket := range m.tickets {
			if game, id := m.playing(ticket); game != nil && (id == "ann" || id == "bo") {
				game.drove[id] = ticket.Room.Do(ticket, raceset.Drive{Throttle: 100}) == nil || game.drove[id]
			}
		}
		for r := range m.lobby.Rooms() {
			r.Advance(time.Second, nil)
			m.gameOf(r)
		}
	}
}

// crash moves every room to a new lobby, and has most of their players reconnect.
func (m *meeting) crash(t *rapid.T) {
	m.crashes++
	m.lobby = gamesLobby(m.crashes)
	for i, old := range m.rooms {
		m.rooms[i] = must(m.lobby.Restore(must(old.AppendBinary(nil))))
		m.rooms[i].Hold(2 * time.Second)
	}
	for i, old := range m.tickets {
		_, stale := old.Room.Player(old)
		m.tickets[i].Room = m.rooms[slices.IndexFunc(m.rooms, func(r *lobby.Room) bool { return r.ID() == old.Room.ID() })]
		if stale == nil && rapid.IntRange(0, 3).Draw(t, "absent") < 3 {
			m.keep(m.lobby.Reconnect(old.Token))
		}
	}
}

func requireDistinct[T comparable](t *rapid.T, what string, all []T) {
	var zero T
	for i, each := range all {
		require.False(t, each != zero && slices.Contains(all[:i], each), "%s has %v twice", what, each)
	}
}

func idsOf(players []lobby.Player) (ids []string) {
	for _, p := range players {
		ids = append(ids, p.ID)
	}
	return ids
}

func (m *meeting) check(t *rapid.T) {
	for _, r := range m.rooms {
		requireDistinct(t, "a room", idsOf(r.Players()))
		if r.Err() != nil {
			require.ErrorContains(t, r.Err(), "nobody is to drive")
		}
		if game := m.gameOf(r); game != nil {
			game.won = inLastRace(r) && flagged(r)
		}
	}
}

// lapsOf returns how many laps a seat's car completed.
func lapsOf(result lobby.Result, seat int) (laps int) {
	name := result.Seats[seat].Name
	if result.Cars != nil {
		name = result.Cars[seat]
	}
	for _, r := range slices.Concat(result.Races...) {
		if r.Name == name {
			laps += r.Laps
		}
	}
	return laps
}

func (m *meeting) checkResult(t *rapid.T, result lobby.Result, game *owed) {
	requireDistinct(t, "a result", idsOf(result.Players))
	var scored []int
	for _, score := range result.Scores {
		scored = append(scored, score.Seat+1)
		id := result.Players[score.Seat].ID
		require.False(t, score.Earned && result.Abandoned, "an abandoned game is earned")
		if id != "" && score.Earned && !game.drove[id] {
			require.Zero(t, lapsOf(result, score.Seat), "%s earned a result without driving", id)
			require.True(t, score.Unranked || result.Races == nil, "%s is ranked without driving", id)
		}
	}
	requireDistinct(t, "a list of scores", scored)
	for seat, p := range result.Players {
		if p.ID == "" {
			continue
		}
		require.Equal(t, game.left[p.ID], result.Seats[seat].Presence == lobby.Left, "whether %s left", p.ID)
		if hasCar := result.Cars == nil || result.Cars[seat] != ""; hasCar && m.mode.Name != "parlour" {
			require.Contains(t, scored, seat+1, "%s has no score", p.ID)
		}
	}
	for _, results := range result.Races {
		_, err := scoring.Standings(scoring.DefaultConfig(), results)
		require.NoError(t, err)
	}
	if result.Cars != nil {
		for _, car := range result.Races[len(result.Races)-1] {
			require.Contains(t, result.Cars, car.Name, "a car is nobody's")
		}
	}
}

func TestInEveryGameAnIDIsOneEntrantAndLeavingErasesNothing(t *testing.T) {
	for _, mode := range everyGame.Modes {
		t.Run(mode.Name, rapid.MakeCheck(func(t *rapid.T) {
			m := &meeting{mode: mode, lobby: gamesLobby(0), games: map[string]*owed{}}
			m.keep(m.lobby.Host(mode.Name, lobby.Player{ID: "ann"}))
			if rapid.IntRange(0, 3).Draw(t, "waits") < 3 {
				m.join(t)
				_ = m.rooms[0].Start(m.tickets[0]) // refused if she has come again, on a new ticket
			}
			t.Repeat(map[string]func(*rapid.T){
				"join": m.join, "join again": m.join, "reserve": m.reserve, "depart": m.depart, "command": m.command,
				"wait": m.wait, "wait more": m.wait, "crash": m.crash, "": m.check,
			})
			results := map[string][]lobby.Result{}
			for _, r := range m.rooms {
				game := m.gameOf(r)
				r.Close()
				for _, result := range r.Results() {
					results[result.Match] = append(results[result.Match], result)
				}
				if game != nil && game.won {
					require.False(t, results[view(r).Match][0].Abandoned, "a game that was won is abandoned")
				}
			}
			for match, game := range m.games {
				require.Len(t, results[match], 1)
				m.checkResult(t, results[match][0], game)
			}
		}))
	}
}
