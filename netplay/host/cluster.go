package host

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/matching"
	"github.com/racekit-go/racekit/internal/units"
	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/wire"
)

// Cluster is what a host asks of the others that it shares rooms with. It is called from many
// goroutines, and the host gives up on a call that hangs. It gives the host rooms by [Host.Adopt],
// and takes back any that it has lost by [Host.Evict].
type Cluster interface {
	// Route returns the URL of the host that should take a join, or "" for this one.
	// The bracket is the one that Admit gave the player of a quick join, and is otherwise empty.
	Route(ctx context.Context, join wire.Join, bracket string) (url string, err error)
	// Claim makes this host the owner of a room that it has just opened. If it fails, the room closes.
	// When a claimed room ends, the host deletes its checkpoints.
	Claim(ctx context.Context, room Summary) error
	// Listed returns every host's listed rooms. Any player can cause a call, so it should be cheap.
	Listed(ctx context.Context) ([]wire.Listing, error)
	// Gathering returns the open quick rooms that players may be sent to, the best for a party first. While
	// rooms wait to be matched by skill it is called a few times a second, so it should be cheap.
	Gathering(mode, bracket string) []Summary
	// Book has a reservation's id lead to a room, for at least keep, unless it leads to another room than was.
	// It does that in one step, and returns the room that the id then leads to. With was and room empty, it only looks.
	Book(ctx context.Context, reservation, was, room string, keep time.Duration) (holder string, err error)
	// Ask gives a call to [Host.Answer] on the host that has a room, and returns the answer.
	// If no host has it, the error matches [wire.ErrNoRoom].
	Ask(ctx context.Context, room string, call []byte) (answer []byte, err error)
	// List returns every host's [Host.Rooms].
	List(ctx context.Context) ([]Summary, error)
}

// Summary is what a cluster needs to know of a room, and what [Host.List] gives.
type Summary struct {
	ID, Mode, Code string
	Gathering      bool         // a quick room that can be joined
	Listing        wire.Listing // zero unless it is listed and can be joined
	Bracket        string
	Kind           lobby.Kind
	Phase          lobby.Phase
	// Offer is what other hosts need in order to match a waiting room by skill. A cluster passes it on as it is.
	Offer matching.Offer
}

// Rooms returns a summary of each room that the host owns, in order of id.
func (h *Host) Rooms() (all []Summary) {
	h.survey(func(s *shard) []Summary {
		for _, r := range s.rooms {
			if r.owned {
				s.busy.Store(r)
				r.summarise()
			}
		}
		return nil // the directory has those of stalled shards too
	})
	for _, r := range h.directory.rooms() {
		if summary := r.summary.Load(); summary != nil {
			all = append(all, *summary)
		}
	}
	slices.SortFunc(all, func(a, b Summary) int { return cmp.Compare(a.ID, b.ID) })
	return all
}

// listed returns the first of the host's listed rooms, in order of id.
func (h *Host) listed() (listed []wire.Listing) {
	rooms := h.survey(func(s *shard) (rooms []Summary) {
		for _, each := range s.lobby.Listed() {
			r := s.rooms[each]
			r.summarise()
			if summary := r.summary.Load(); summary != nil && summary.Listing.Code != "" {
				rooms = append(rooms, *summary)
			}
			if len(rooms) == maxListed {
				break
			}
		}
		return rooms
	})
	slices.SortFunc(rooms, func(a, b Summary) int { return cmp.Compare(a.ID, b.ID) })
	for _, r := range rooms {
		listed = append(listed, r.Listing)
	}
	return listed
}

func summarise(r *lobby.Room) Summary {
	var v lobby.View
	r.View(&v)
	s := Summary{ID: v.ID, Mode: v.Mode, Code: v.Code, Gathering: v.Joinable && v.Kind == lobby.Quick, Bracket: v.Bracket, Kind: v.Kind, Phase: v.Phase}
	if v.Listed && v.Joinable && v.Host != lobby.NoSeat {
		s.Listing = wire.Listing{Code: v.Code, Mode: v.Mode, Host: v.Seats[v.Host].Name}
		s.Listing.Track = wireform.Track{ID: v.Track.ID, Name: v.Track.Name, Author: v.Track.Author}
		for _, seat := range v.Seats {
			if seat.Occupant == lobby.Human {
				s.Listing.People++
			}
		}
		s.Listing.Laps, s.Listing.Pace = hostedOptions(r.Game())
	}
	return s
}

// hostedOptions returns the laps of a hosted race and its pace in percent, or zeros for any other game.
func hostedOptions(game lobby.Game) (laps, pace int) {
	var v raceset.View
	if set, ok := lobby.As[interface{ View(*raceset.View) }](game); ok {
		set.View(&v)
	}
	if !v.Hosted {
		return 0, 0
	}
	return v.Options.Laps, int(units.Scaled(v.Options.Pace, 100))
}
