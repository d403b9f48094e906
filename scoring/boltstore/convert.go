package boltstore

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"unicode"

	bolt "go.etcd.io/bbolt"

	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

// Earlier releases wrote two layouts, which can share a file.
//
// The daily board has a bucket for each day, named by its number in four bytes, most significant first, with
// a record for each player id. A day becomes the board that [scoring.NewBoard] reads, such as "/2026-12-25".
//
// The bucket "boards" has one for each key, and that has four: "ladder", "places" with each player's
// place on the ladder, "replays" and "claims". Only the records in them have checksums.
const (
	dayNameBytes = 4
	boardsBucket = "boards"
	placesBucket = "places"
)

var dayRecordFormat = codec.Format{Name: "board entry", Version: 1, MaxSize: 4096}

func isEarlierBucket(name []byte) bool {
	return len(name) == dayNameBytes || string(name) == boardsBucket
}

// convert adds what a file holds in the earlier layouts.
func (w *writer) convert(from *bolt.Tx, a *audit) error {
	return from.ForEach(func(name []byte, bucket *bolt.Bucket) error {
		switch {
		case len(name) == dayNameBytes:
			return w.convertDay(sim.Day(binary.BigEndian.Uint32(name)), bucket, a)
		case string(name) == boardsBucket:
			return bucket.ForEach(func(key, _ []byte) error { return w.convertBoard(string(key), bucket.Bucket(key), a) })
		}
		return nil
	})
}

func (w *writer) convertDay(day sim.Day, records *bolt.Bucket, a *audit) error {
	if err := (scoring.Entry{Day: day, Player: "any"}).Validate(); err != nil {
		return damaged("the name of a day is bad: %v", err)
	}
	key := "/" + day.String()
	return records.ForEach(func(player, data []byte) error {
		var r record
		if err := codec.Open(data, dayRecordFormat, &r); err != nil {
			return a.passOver(key, player, err)
		}
		w.keepBest(key, r.entry(day, player), nil)
		return nil
	})
}

func (w *writer) convertBoard(key string, board *bolt.Bucket, a *audit) error {
	parts := map[string]*bolt.Bucket{}
	for _, name := range []string{ladderBucket, placesBucket, replaysBucket, claimsBucket} {
		if board != nil {
			parts[name] = board.Bucket([]byte(name))
		}
		if parts[name] == nil || strings.ContainsFunc(key, unicode.IsControl) {
			return damaged("the buckets of board %.256q are bad", key)
		}
	}
	err := parts[placesBucket].ForEach(func(player, place []byte) error {
		e, err := decode(player, lookUp(parts[ladderBucket], rungKey(0, place)))
		if err != nil || !bytes.Equal(place, placeOf(e)) {
			return a.passOver(key, player, err)
		}
		w.keepBest(key, e, lookUp(parts[replaysBucket], player))
		return nil
	})
	if err != nil {
		return err
	}
	return parts[claimsBucket].ForEach(func(claimed, holder []byte) error {
		if w.get(claimsBucket, key, claimed) == nil {
			w.put(claimsBucket, key, claimed, holder)
		}
		return nil
	})
}

// lookUp is Get for a bucket that may be so small that it lies within its parent's page. Tx.Check
// does not see to the order of those, and one bad key would hide others from a search.
func lookUp(bucket *bolt.Bucket, key []byte) []byte {
	if bucket.RootPage() != 0 {
		return bucket.Get(key)
	}
	cursor := bucket.Cursor()
	for next, value := cursor.First(); next != nil; next, value = cursor.Next() {
		if bytes.Equal(next, key) {
			return value
		}
	}
	return nil
}

// passOver notes a record that cannot be read, unless a later release could read it.
func (a *audit) passOver(key string, player []byte, cause error) error {
	row := fmt.Sprintf("board %q, player %.256q", key, player)
	if errors.Is(cause, sim.ErrVersion) {
		return fmt.Errorf("%s: %w", row, cause)
	}
	a.noteBad(boardsBucket, row)
	return nil
}

// keepBest adds an entry, unless the player has a better one on that board from another layout.
func (w *writer) keepBest(key string, e scoring.Entry, replay []byte) {
	player := []byte(e.Player)
	if data := w.get(entriesBucket, key, player); data != nil {
		b := w.board(key)
		if scoring.CompareEntries(b.decode(player, data), e) <= 0 {
			return
		}
		b.setReplay(e.Player, nil)
	}
	w.put(entriesBucket, key, player, w.encode(e))
	if len(replay) > 0 {
		w.put(replaysBucket, key, player, replay)
	}
}
