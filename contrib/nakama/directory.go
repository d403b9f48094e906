package nakama

import (
	"sync"

	"github.com/racekit-go/racekit/internal/names"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay/wire"
)

// directory is how one Nakama node's matches are found. It does not search labels, because they are
// indexed a second late, and any client may read them. Its lock is never held during a call to other code.
type directory struct {
	maxRooms int

	mu           sync.Mutex
	matches      map[string]listing // by id, until their rooms close
	opening      int                // matches that are being made
	codes, rooms map[string]string  // to the match's id
	gathering    map[pool]*gathering
}

// listing is how a match can be found.
type listing struct {
	code     string // a private room's
	room     string // the id of any other room
	joinable bool
}

// pool is the quick matches that a player may be sent to.
type pool struct{ mode, bracket string }

// gathering is the match that a pool's players are being sent to.
type gathering struct {
	users  map[string]bool // that have been sent to it
	opened chan struct{}   // is closed once id or err is set
	id     string
	err    error
}

func newDirectory(maxRooms int) *directory {
	return &directory{
		maxRooms: maxRooms, matches: map[string]listing{},
		codes: map[string]string{}, rooms: map[string]string{}, gathering: map[pool]*gathering{},
	}
}

func (d *directory) byCode(code string) (string, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if id := d.codes[names.CleanCode(code)]; id != "" {
		return id, nil
	}
	return "", lobby.ErrCode
}

func (d *directory) byRoom(room string) (string, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if id := d.rooms[room]; id != "" {
		return id, nil
	}
	return "", wire.ErrNoRoom
}

// gather returns a pool's match for a user. If the pool has none with room, it calls open, and those who come meanwhile share the outcome.
func (d *directory) gather(p pool, seats int, user string, open func() (string, error)) (id string, opened bool, err error) {
	g, first := d.enrol(p, seats, user)
	if first {
		id, err = open()
		d.settle(p, g, id, err)
	}
	<-g.opened
	return g.id, first && g.err == nil, g.err
}

func (d *directory) enrol(p pool, seats int, user string) (g *gathering, first bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	g = d.gathering[p]
	first = g == nil || !g.users[user] && len(g.users) >= seats
	if first {
		g = &gathering{users: map[string]bool{}, opened: make(chan struct{})}
		d.gathering[p] = g
	}
	g.users[user] = true
	return g, first
}

// settle tells a gathering's users how the opening of its match went.
func (d *directory) settle(p pool, g *gathering, id string, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	g.id, g.err = id, err
	close(g.opened)
	if d.gathering[p] == g && (err != nil || !d.matches[id].joinable) {
		delete(d.gathering, p)
	}
}

// beginOpening keeps a place for one more match, until endOpening.
func (d *directory) beginOpening() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.matches)+d.opening >= d.maxRooms {
		return lobby.ErrTooManyRooms
	}
	d.opening++
	return nil
}

func (d *directory) endOpening() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.opening--
}

func (d *directory) add(id string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.matches[id] = listing{joinable: true}
}

// file notes how a match can be found, unless it has been removed: Nakama may stop one in the middle of a tick.
func (d *directory) file(id string, room *lobby.View) {
	d.mu.Lock()
	defer d.mu.Unlock()
	before, running := d.matches[id]
	if !running {
		return
	}
	l := listing{joinable: room.Joinable}
	if room.Kind != lobby.Private {
		l.room = room.ID
		d.rooms[l.room] = id
	} else if owner := d.codes[room.Code]; owner == "" || owner == id {
		l.code = room.Code
		d.codes[l.code] = id
	}
	d.matches[id] = l
	if before.joinable && !l.joinable {
		d.stopGathering(id)
	}
}

// divert sends no more quick players to a match.
func (d *directory) divert(id string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.stopGathering(id)
}

func (d *directory) remove(id string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	l, running := d.matches[id]
	if !running {
		return
	}
	d.stopGathering(id)
	delete(d.codes, l.code)
	delete(d.rooms, l.room)
	delete(d.matches, id)
}

// stopGathering needs the lock.
func (d *directory) stopGathering(id string) {
	for p, g := range d.gathering {
		if g.id == id {
			delete(d.gathering, p)
		}
	}
}
