package boltstore

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"iter"
	"slices"

	bolt "go.etcd.io/bbolt"

	"github.com/racekit-go/racekit/internal/codec"
)

// The buckets of a file.
const (
	entriesBucket = "entries"
	ladderBucket  = "ladder"
	replaysBucket = "replays"
	claimsBucket  = "claims"
	tallyBucket   = "tally" // whose one key is its own name
)

var (
	rowBuckets  = []string{entriesBucket, ladderBucket, replaysBucket, claimsBucket}
	tallyFormat = codec.Format{Name: "board tally", Version: 1, MaxSize: 4096}
	castagnoli  = crc32.MakeTable(crc32.Castagnoli)
)

// A tally shows whether rows have gone, or older ones have come back, which their own checksums cannot.
type tally struct {
	Rows int64
	Sum  uint32 // of their checksums
}

func checksum(key, value []byte) uint32 {
	return crc32.Update(crc32.Checksum(key, castagnoli), castagnoli, value)
}

// unpack splits what is stored under a key into its value and checksum, and reports whether they agree.
func unpack(key, stored []byte) (value []byte, sum uint32, sound bool) {
	end := len(stored) - crc32.Size
	if end < 0 {
		return nil, 0, false
	}
	sum = binary.BigEndian.Uint32(stored[end:])
	return stored[:end], sum, sum == checksum(key, stored[:end])
}

// A transaction keeps its first failure, so that the steps within it need not each return one.
// What is read after a failure means nothing, and what is written is rolled back.
type transaction struct {
	tx      *bolt.Tx
	err     error
	written bool
	change  tally
}

func (t *transaction) fail(err error) {
	if t.err == nil {
		t.err = err
	}
}

func (t *transaction) tally() (stored tally, _ error) {
	bucket := t.tx.Bucket([]byte(tallyBucket))
	if bucket == nil {
		return stored, damaged("it has no tally")
	}
	err := codec.Open(bucket.Get([]byte(tallyBucket)), tallyFormat, &stored)
	return stored, err
}

func (t *transaction) setTally(total tally) error {
	data, err := codec.Seal(nil, tallyFormat, &total)
	if err != nil {
		return err
	}
	return t.tx.Bucket([]byte(tallyBucket)).Put([]byte(tallyBucket), data)
}

func (t *transaction) commit() error {
	total, err := t.tally()
	if err != nil {
		return err
	}
	if err := t.setTally(tally{total.Rows + t.change.Rows, total.Sum + t.change.Sum}); err != nil {
		return err
	}
	return t.tx.Commit()
}

// A table is the rows of a bucket whose keys have a prefix, by the rest of their keys. It checks each row that it
// reads. The slices that it returns are valid until the transaction ends.
type table struct {
	*transaction
	name   string
	bucket *bolt.Bucket
	prefix []byte
}

func (t *transaction) table(name string, prefix []byte) table {
	return table{t, name, t.tx.Bucket([]byte(name)), prefix}
}

// verify takes what a cursor returns, which has no key at either end of the bucket.
func (t table) verify(key, stored []byte) (value []byte, sum uint32) {
	value, sum, sound := unpack(key, stored)
	if key != nil && !sound {
		t.fail(damaged("a row is bad: %s", describeRow(t.name, key)))
	}
	return value, sum
}

func (t table) find(key []byte) (value []byte, sum uint32, found bool) {
	cursor := t.bucket.Cursor()
	next, stored := cursor.Seek(key)
	value, sum = t.verify(next, stored)
	if bytes.Equal(next, key) {
		return value, sum, t.err == nil
	}
	t.verify(cursor.Prev()) // a search that a bad key leads astray ends beside that key
	return nil, 0, false
}

// get returns nil if there is no such row.
func (t table) get(key []byte) []byte {
	if value, _, found := t.find(slices.Concat(t.prefix, key)); found {
		return value
	}
	return nil
}

func (t table) put(key, value []byte) {
	key = slices.Concat(t.prefix, key)
	if _, sum, found := t.find(key); found {
		t.count(-1, -sum)
	}
	sum := checksum(key, value)
	t.count(1, sum)
	stored := append(make([]byte, 0, len(value)+crc32.Size), value...)
	t.fail(t.bucket.Put(key, binary.BigEndian.AppendUint32(stored, sum)))
}

func (t table) delete(key []byte) {
	key = slices.Concat(t.prefix, key)
	if _, sum, found := t.find(key); found {
		t.count(-1, -sum)
		t.fail(t.bucket.Delete(key))
	}
}

func (t table) count(rows int64, sum uint32) {
	t.written = true
	t.change.Rows += rows
	t.change.Sum += sum
}

// from returns the keys and values in order, starting at a key or else after it.
func (t table) from(first []byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, value []byte) bool) {
		cursor := t.bucket.Cursor()
		for key, stored := cursor.Seek(slices.Concat(t.prefix, first)); key != nil; key, stored = cursor.Next() {
			value, _ := t.verify(key, stored)
			rest, within := bytes.CutPrefix(key, t.prefix)
			if t.err != nil || !within || !yield(rest, value) {
				return
			}
		}
	}
}

func (t table) clear() {
	var keys [][]byte
	for key := range t.from(nil) {
		keys = append(keys, key)
	}
	for _, key := range keys {
		t.delete(key)
	}
}
