package lobby_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/racekit-go/racekit/drag"
	"github.com/racekit-go/racekit/internal/names"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/dragmatch"
	"github.com/racekit-go/racekit/lobby/raceset"
)

// machine does anything at all to a lobby, with every ticket that it has ever been given.
type machine struct {
	lobby   *lobby.Lobby
	tickets []lobby.Ticket
}

func (m *machine) keep(t lobby.Ticket, err error) error {
	if err == nil {
		m.tickets = append(m.tickets, t)
	}
	return err
}

func (m *machine) ticket(t *rapid.T) lobby.Ticket {
	if len(m.tickets) == 0 {
		t.Skip("nobody has joined")
	}
	return m.tickets[len(m.tickets)-1-rapid.IntRange(0, len(m.tickets)-1).Draw(t, "ticket")]
}

func (m *machine) join(t *rapid.T) {
	mode := rapid.SampledFrom([]string{"rally", "rally", "hosted", "drag"}).Draw(t, "mode")
	way := rapid.IntRange(0, 3).Draw(t, "way")
	for range rapid.IntRange(1, 5).Draw(t, "players") {
		p := lobby.Player{ID: fmt.Sprint(len(m.tickets)), Rookie: way == 3}
		p.Name = rapid.SampledFrom([]string{"", "Ann", "ann 2", "Player 2", "AcidBurn", "\t"}).Draw(t, "name")
		if way%3 == 0 {
			_ = m.keep(m.lobby.Quick(mode, p))
		} else if way == 1 || len(m.tickets) == 0 {
			_, way = m.keep(m.lobby.Host(mode, p)), 2
		} else {
			_ = m.keep(m.lobby.Join(view(m.ticket(t).Room).Code, p))
		}
	}
}

func standingsOf(r *lobby.Room) string {
	if _, ok := r.Game().(*raceset.Set); ok {
		return fmt.Sprint(setView(r).Standings)
	}
	return ""
}

func (m *machine) command(t *rapid.T) {
	ticket := m.ticket(t)
	r, n := ticket.Room, rapid.IntRange(-1, 8).Draw(t, "n")
	do := func(c lobby.Command) func() error { return func() error { return r.Do(ticket, c) } }
	commands := []func() error{
		func() error { return r.Start(ticket) }, do(raceset.Drive{Throttle: int8(60 + 8*n)}), do(raceset.Back{}), do(raceset.Ready{}),
		do(raceset.Respawn{}), do(raceset.Options{Laps: n, Pace: 1}), do(raceset.Report{}), do(nil),
		do(dragmatch.Press{Staging: n, Press: drag.Press{At: time.Second}}),
		func() error { return r.Drop(ticket) }, func() error { return r.Leave(ticket) },
		func() error { return r.SetSlot(ticket, n, lobby.Occupant(n%3)) }, func() error { return r.SetListed(ticket, n > 3) },
		func() error { return m.keep(m.lobby.PlayAgain(ticket)) },
		func() error {
			points := standingsOf(r)
			defer func() {
				require.True(t, r.Phase() == lobby.Closed || points == standingsOf(r), "points changed on reconnecting")
			}()
			return m.keep(m.lobby.Reconnect(ticket.Token))
		},
	}
	before := must(r.AppendBinary(nil))
	if commands[rapid.IntRange(0, len(commands)-1).Draw(t, "command")]() != nil {
		require.Equal(t, before, must(r.AppendBinary(nil)), "a refusal changed the room")
	}
}

// wait also checks that a restored copy of each room, with its time divided otherwise, goes the same way.
func (m *machine) wait(t *rapid.T) {
	d := rapid.SampledFrom([]time.Duration{time.Millisecond, 1234567 * time.Microsecond, 8 * time.Second, 29 * time.Second, 100 * time.Second}).Draw(t, "time")
	for r := range m.lobby.Rooms() {
		twin := must(newLobby().Restore(must(r.AppendBinary(nil))))
		require.Equal(t, wait(r, d), append(wait(twin, d/3), wait(twin, d-d/3)...))
		require.Equal(t, view(r), view(twin))
		require.Equal(t, standingsOf(r), standingsOf(twin))
	}
}

func (m *machine) jump(t *rapid.T) {
	d := time.Duration(rapid.Int64().Draw(t, "jump"))
	for r := range m.lobby.Rooms() {
		r.Advance(d, nil)
	}
}

func (m *machine) crash(t *rapid.T) {
	old := m.ticket(t).Room
	if m.lobby.Room(old.ID()) != old {
		t.Skip("the room has gone")
	}
	saved := must(old.AppendBinary(nil))
	old.Close()
	old.Advance(0, nil)
	r := must(m.lobby.Restore(saved))
	r.Hold(10 * time.Second)
	for _, ticket := range m.tickets {
		if ticket.Room == old && rapid.IntRange(0, 3).Draw(t, "absent") < 3 {
			_ = m.keep(m.lobby.Reconnect(ticket.Token))
		}
	}
}

func (m *machine) check(t *rapid.T) {
	for r := range m.lobby.Rooms() {
		v, present := view(r), func(s lobby.Seat) bool { return s.Occupant == lobby.Human && s.Presence != lobby.Left }
		require.LessOrEqual(t, len(v.Seats), 8)
		for i, s := range v.Seats {
			require.False(t, slices.ContainsFunc(v.Seats[:i], func(o lobby.Seat) bool { return s.Name != "" && names.Alike(s.Name, o.Name) || s.Colour == o.Colour }))
		}
		if v.Kind == lobby.Private && slices.ContainsFunc(v.Seats, present) {
			require.True(t, v.Host >= 0 && present(v.Seats[v.Host]), "there is no host")
		}
		if v.Kind != lobby.Quick || v.Mode != "rally" {
			require.Empty(t, r.Entries())
		}
		if v.Mode != "drag" {
			for i, line := range setView(r).Standings {
				require.Equal(t, [2]int{i + 1, i + 1}, [2]int{line.Place, setView(r).Results[i].Place})
			}
		}
	}
}

func TestRoomsKeepTheirRulesWhateverHappens(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := &machine{lobby: newLobby()}
		t.Repeat(map[string]func(*rapid.T){
			"join": m.join, "command": m.command, "another": m.command, "a third": m.command, "wait": m.wait, "jump": m.jump, "crash": m.crash, "": m.check,
		})
		for r := range m.lobby.Rooms() {
			wait(r, 3*time.Hour)
		}
		require.Zero(t, m.lobby.Len(), "left alone, every room closes")
	})
}
