package lobby

import (
	"cmp"
	"fmt"
	"unicode/utf8"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/matching"
	"github.com/racekit-go/racekit/internal/names"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

// Player is someone who asks for a seat, as your server knows them.
type Player struct {
	// ID is opaque, and need not be an account. A player without one is on no leaderboard.
	// An id has at most one seat in a room, and one entry on a leaderboard.
	ID string
	// Name is one that the player has saved, or empty for "Player 1" and so on.
	Name string
	// Rookie is the client's word that it has neither finished a set nor saved a name.
	Rookie bool
	// Role means whatever the game takes it to, such as "admin". Everybody in the room sees it.
	Role    string  `since:"2"`
	Loadout Loadout `since:"2"`
	// Bracket keeps quick rooms apart: a player meets only those in the same one.
	Bracket string `since:"2"`
	// Skill is the player's rating, within a million of zero, for a mode that has a SkillRange.
	Skill int `since:"3"`
}

// Loadout is what a player races with. Everybody in the room sees it.
type Loadout struct {
	Vehicle, Class, Livery string
	Extra                  string // for anything else that a game lets its players choose, in at most 256 bytes
}

// MaxLabel is the most bytes in a [Player]'s Role or Bracket, or in a loadout's Vehicle, Class or Livery.
const MaxLabel = 64

const maxExtra = 256 // bytes of a loadout's Extra

// Usher is a [Game] that is told who comes and goes while its room waits.
type Usher interface {
	// Arrive tells of a player who has taken a seat, or has changed their loadout.
	Arrive(seat int, p Player)
	// Depart tells of a seat whose player has gone. Forget all that they chose.
	Depart(seat int)
}

// Doorkeeper is an [Usher] that can also take players during play. They come by [Lobby.Join],
// to a seat that is [Open]. Arrive then tells of them, under the name that the room has given them.
// A player who has left and is admitted again gets their own seat back: SetPresence tells of that, and Arrive does not.
//
// If the game also has a method GivesWay(seat int) bool, a player who finds no seat open takes that of a bot for which it returns true.
type Doorkeeper interface {
	Usher
	// Admits reports whether a player may join now.
	Admits(Player) bool
}

// admitsLate reports whether the room's game would take a player during play.
// Like arrive and forget, it looks for the one method, which may be all that a wrapper changes.
func (r *Room) admitsLate(p Player) bool {
	defer r.contain()
	door, ok := ability[interface{ Admits(Player) bool }](r)
	return ok && r.hasUsher() && r.state.Phase == Playing && door.Admits(p)
}

func (r *Room) hasUsher() bool {
	_, ok := ability[Usher](r)
	return ok
}

// arrive tells an [Usher] of a seat's player.
func (r *Room) arrive(seat int, p Player) {
	defer r.contain()
	if usher, ok := ability[interface{ Arrive(int, Player) }](r); ok && r.hasUsher() {
		usher.Arrive(seat, p)
	}
}

// forget tells an [Usher] that a seat's player has gone, and drops the messages that were for that player.
func (r *Room) forget(seat int) {
	defer r.contain()
	if usher, ok := ability[interface{ Depart(int) }](r); ok && r.hasUsher() {
		usher.Depart(seat)
	}
	for post := range r.posts {
		post.dropPost(seat)
	}
}

func checkText(field, text string, most int) error {
	return cmp.Or(check.Range("the length of "+field, len(text), 0, most), check.That(utf8.ValidString(text), field+" is not UTF-8"))
}

func (l Loadout) validate() error {
	return check.First("lobby: Loadout",
		checkText("Vehicle", l.Vehicle, MaxLabel), checkText("Class", l.Class, MaxLabel),
		checkText("Livery", l.Livery, MaxLabel), checkText("Extra", l.Extra, maxExtra),
	)
}

// equip returns the loadout that a mode gives for one that is asked for.
func (m *Mode) equip(asked Loadout) (given Loadout, err error) {
	if err := asked.validate(); err != nil || m.Equip == nil {
		return asked, err
	}
	defer check.Contain(&err)
	given, err = m.Equip(asked)
	if err != nil {
		return asked, fmt.Errorf("lobby: %w: %w", sim.ErrInvalid, err)
	}
	return given, given.validate()
}

// admit returns a player as a room of the mode is to have them.
func (m *Mode) admit(p Player) (_ Player, err error) {
	if p.Name != "" {
		p.Name, err = names.Clean(p.Name)
		if err != nil {
			return p, fmt.Errorf("lobby: %w", err)
		}
		p.Rookie = false
	}
	if err := check.First("lobby",
		check.Range("the length of the player's ID", len(p.ID), 0, scoring.MaxPlayerBytes),
		checkText("Role", p.Role, MaxLabel), checkText("Bracket", p.Bracket, MaxLabel),
		check.Range("Skill", p.Skill, -matching.MaxSkill, matching.MaxSkill),
	); err != nil {
		return p, err
	}
	p.Loadout, err = m.equip(p.Loadout)
	return p, err
}

// Players returns who has each seat. It is for your server alone, as it holds their ids.
func (r *Room) Players() []Player {
	players := make([]Player, len(r.state.Seats))
	for i := range players {
		players[i] = r.state.Seats[i].player()
	}
	return players
}

// SetLoadout changes what a ticket's player races with, while the room waits. A change counts
// as a message towards the limit of [Room.Say].
func (r *Room) SetLoadout(t Ticket, asked Loadout) error {
	s, err := r.seatOf(t)
	if err != nil {
		return err
	}
	if r.state.Phase != Waiting {
		return fmt.Errorf("lobby: choosing a loadout in a room that is %v: %w", r.state.Phase, sim.ErrPhase)
	}
	given, err := r.mode.equip(asked)
	if err != nil || given == s.Loadout {
		return err
	}
	if err := s.ration(r.state.Now); err != nil {
		return err
	}
	s.Loadout, r.state.LastActivity = given, r.state.Now
	r.announce(Changed, t.Seat)
	r.arrive(t.Seat, s.player())
	return r.err
}
