package cluster

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

// A boardID is the two tokens by which a board's rows go. For a key that ends in a date, as "rally/2026-12-25" does,
// they are the rest of the key and the day's number. That is where every release has kept a mode's daily board, so its
// rows are read as they stand. For any other key they are the key and "all".
//
//	entry.ID.PLAYER        a result
//	entry.ID.~claim.NAME   a claim, under a name that is never used again
//	entry.ID.~drop         written to drop the board: the rows before it do not count
//	replay.ID.NAME.NUMBER  a piece of a replay
//	day.ID or board.ID     the board has had entries
//	board.ID.thinned       it has had some taken out, and so may have none
type boardID string

const (
	undated      = "all"
	claimToken   = "~claim"
	dropToken    = "~drop"
	thinnedToken = "thinned"
)

func idOf(key string) boardID {
	if slash := strings.LastIndexByte(key, '/'); slash >= 0 {
		if day, err := sim.ParseDay(key[slash+1:]); err == nil && day.String() == key[slash+1:] {
			return boardID(fmt.Sprintf("%s.%d", escape(key[:slash]), int32(day)))
		}
	}
	return boardID(escape(key) + "." + undated)
}

// day returns 0 for a board whose key has no date.
func (id boardID) day() (_ sim.Day, dated bool) {
	_, number, _ := strings.Cut(string(id), ".")
	day, err := strconv.ParseInt(number, 10, 32)
	return sim.Day(day), err == nil
}

func (id boardID) key() (string, error) {
	name, _, _ := strings.Cut(string(id), ".")
	key, err := unescape(name)
	if day, dated := id.day(); dated {
		key += "/" + day.String()
	}
	if err != nil || idOf(key) != id {
		return "", fmt.Errorf("cluster: %w: %q names no board", sim.ErrCorrupt, id)
	}
	return key, nil
}

func (id boardID) entries() string            { return "entry." + string(id) + "." }
func (id boardID) entry(player string) string { return id.entries() + escape(player) }
func (id boardID) replays() string            { return "replay." + string(id) + "." }
func (id boardID) thinned() string            { return "board." + string(id) + "." + thinnedToken }

func (id boardID) marker() string {
	if _, dated := id.day(); dated {
		return "day." + string(id)
	}
	return "board." + string(id)
}

// result is a player's row.
type result struct {
	Name   string        `json:"name"`
	Points int           `json:"points"`
	Time   time.Duration `json:"time_ns"`
	At     int64         `json:"at_ms"`
	// DaysAfter is the entry's day less the board's.
	DaysAfter int32 `json:"days_after,omitempty"`
	Replay    link  `json:"replay,omitzero"`
	Estimated bool  `json:"estimated,omitempty"`
}

func (id boardID) resultOf(e scoring.Entry, replay link) result {
	day, _ := id.day()
	return result{e.Name, e.Points, e.Time, e.At.UnixMilli(), int32(e.Day - day), replay, e.Estimated}
}

// A boardLine is what a player's row says.
type boardLine struct {
	scoring.Entry
	found    bool
	replay   link
	revision uint64
}

// readLine gives no entry for a damaged row, but still its player, if that can be told, and its revision.
func (id boardID) readLine(stored row) (boardLine, error) {
	player, err := unescape(strings.TrimPrefix(stored.key, id.entries()))
	if err != nil {
		return boardLine{}, fmt.Errorf("cluster: %s: %w: %w", stored.key, sim.ErrCorrupt, err)
	}
	none := boardLine{Entry: scoring.Entry{Player: player}, revision: stored.revision}
	if stored.revision == 0 || stored.header.Get(removedHeader) != "" {
		return none, nil
	}
	r, err := decode[*result](stored)
	if err != nil {
		return none, err
	}
	if r == nil {
		return none, fmt.Errorf("cluster: %s: %w: it has no value", stored.key, sim.ErrCorrupt)
	}
	day, _ := id.day()
	e := scoring.Entry{
		Day: day + sim.Day(r.DaysAfter), Player: player, Name: r.Name,
		Points: r.Points, Time: r.Time, Estimated: r.Estimated, At: time.UnixMilli(r.At).UTC(),
	}
	if err := e.Validate(); err != nil {
		return none, fmt.Errorf("cluster: %s: %w: %w", stored.key, sim.ErrCorrupt, err)
	}
	return boardLine{e, true, r.Replay, stored.revision}, nil
}

// removedHeader tells the row of a player who has been removed from one that has lost its data.
const removedHeader = "Racekit-Removed"

// claim is the prints that a player asked for. Each is held by the earliest claim that has it.
type claim struct {
	Player []byte   `json:"player"`
	Prints []uint64 `json:"prints"`
}
