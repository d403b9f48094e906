package boltstore

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"time"

	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

var keyedFormat = codec.Format{Name: "keyed entry", Version: 2, MaxSize: 4096}

type keyedRecord struct {
	Record    record
	Day       sim.Day
	Estimated bool `since:"2"`
}

type record struct {
	Name   string
	Points int
	Time   time.Duration
	At     int64 // Unix milliseconds
}

func (r record) entry(day sim.Day, player []byte) scoring.Entry {
	return scoring.Entry{Day: day, Player: string(player), Name: r.Name, Points: r.Points, Time: r.Time, At: time.UnixMilli(r.At).UTC()}
}

func (t *transaction) encode(e scoring.Entry) []byte {
	data, err := codec.Seal(nil, keyedFormat, &keyedRecord{record{e.Name, e.Points, e.Time, e.At.UnixMilli()}, e.Day, e.Estimated})
	t.fail(err)
	return data
}

func decode(player, data []byte) (scoring.Entry, error) {
	var k keyedRecord
	err := codec.Open(data, keyedFormat, &k)
	e := k.Record.entry(k.Day, player)
	e.Estimated = k.Estimated
	return e, err
}

// scoreBytes is the length of a place before its player's id.
const scoreBytes = 3 * 8

// placeOf returns bytes whose order is that of [scoring.CompareEntries].
func placeOf(e scoring.Entry) []byte {
	const signBit = 1 << 63
	place := make([]byte, 0, scoreBytes+len(e.Player))
	for _, number := range [...]int64{-int64(e.Points), int64(e.Time), e.At.UnixMilli()} {
		place = binary.BigEndian.AppendUint64(place, uint64(number)^signBit)
	}
	return append(place, e.Player...)
}

func playerAt(place []byte) []byte { return place[min(scoreBytes, len(place)):] }

// endOfKey follows a board's key in that of each of its rows. A board's key has no control character.
const endOfKey = "\x00"

func splitKey(rowKey []byte) (board string, rest []byte) {
	key, rest, _ := bytes.Cut(rowKey, []byte(endOfKey))
	return string(key), rest
}

// describeRow names a row for a report. The key may be what is damaged.
func describeRow(bucket string, rowKey []byte) string {
	key, rest := splitKey(rowKey)
	switch bucket {
	case claimsBucket:
		return fmt.Sprintf("board %.256q, the claim on %.8x", key, rest)
	case replaysBucket:
		return fmt.Sprintf("board %.256q, the replay of player %.256q", key, rest)
	case ladderBucket:
		return fmt.Sprintf("board %.256q, the rank of player %.256q", key, playerAt(rest[min(1, len(rest)):]))
	}
	return fmt.Sprintf("board %.256q, player %.256q", key, rest)
}

// board is one key's rows, within a transaction.
type board struct {
	*transaction
	prefix []byte
}

func (t *transaction) board(key string) board { return board{t, []byte(key + endOfKey)} }

func (b board) entries() table { return b.table(entriesBucket, b.prefix) }
func (b board) replays() table { return b.table(replaysBucket, b.prefix) }
func (b board) claims() table  { return b.table(claimsBucket, b.prefix) }
func (b board) ladder() ladder { return ladder{b.table(ladderBucket, b.prefix)} }

func (b board) decode(player, data []byte) scoring.Entry {
	e, err := decode(player, data)
	b.fail(err)
	return e
}

func (b board) entry(player string) (_ scoring.Entry, found bool) {
	data := b.entries().get([]byte(player))
	if data == nil {
		return scoring.Entry{}, false
	}
	return b.decode([]byte(player), data), true
}

func (b board) apply(player string, c scoring.Change) {
	if !c.Write {
		return
	}
	c.Entry.Player = player
	b.put(c.Entry)
	if !c.KeepReplay {
		b.setReplay(player, c.Replay)
	}
}

func (b board) put(e scoring.Entry) {
	if old, found := b.entry(e.Player); found {
		b.ladder().remove(placeOf(old))
	}
	data := b.encode(e)
	b.entries().put([]byte(e.Player), data)
	b.ladder().add(placeOf(e), data)
}

func (b board) setReplay(player string, replay []byte) {
	if len(replay) == 0 {
		b.replays().delete([]byte(player))
	} else {
		b.replays().put([]byte(player), replay)
	}
}

func (b board) remove(player string) {
	if old, found := b.entry(player); found {
		b.ladder().remove(placeOf(old))
		b.entries().delete([]byte(player))
		b.setReplay(player, nil)
	}
}

// keys returns those of the boards with entries that start with a prefix.
func (t *transaction) keys(prefix string) (keys []string) {
	entries := t.table(entriesBucket, []byte(prefix))
	for next, more := "", true; more; {
		more = false
		for rowKey := range entries.from([]byte(next)) {
			rest, _ := splitKey(rowKey)
			keys = append(keys, prefix+rest)
			next, more = rest+"\x01", true // past every row of that board
			break
		}
	}
	return keys
}
