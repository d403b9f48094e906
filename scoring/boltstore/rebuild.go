package boltstore

import (
	"bytes"
	"errors"
	"io/fs"
	"iter"
	"os"

	bolt "go.etcd.io/bbolt"
)

// A new file is written in transactions of about these sizes, since bbolt holds all of one in memory.
const (
	batchRows  = 20_000
	batchBytes = 32 << 20
)

// rebuild writes a new file with every sound row of an old one, and notes bad ones that the audit has not.
func rebuild(path string, old *file, a *audit) error {
	info, err := old.handle.Stat()
	if err != nil {
		return err
	}
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	db, err := bolt.Open(path, 0o600, &bolt.Options{NoSync: true, NoGrowSync: true})
	if err != nil {
		return err
	}
	defer db.Close()
	err = old.transact(false, func(from *transaction) {
		w := writer{db: db}
		defer w.abandon()
		w.start()
		if a.tallied {
			w.copyRows(from.tx)
		}
		from.fail(w.convert(from.tx, a))
		w.rank()
		from.fail(w.finish())
	})
	if err != nil {
		return err
	}
	return errors.Join(os.Chmod(path, info.Mode().Perm()), db.Sync(), db.Close())
}

// A writer fills a new file. It has a transaction open, or else has failed.
type writer struct {
	db *bolt.DB
	transaction
	rows, bytes int // in this transaction
}

func (w *writer) start() {
	w.begin()
	for _, name := range append([]string{tallyBucket}, rowBuckets...) {
		if w.err == nil {
			_, w.err = w.tx.CreateBucket([]byte(name))
		}
	}
	if w.err == nil {
		w.err = w.setTally(tally{})
	}
}

func (w *writer) begin() {
	w.transaction = transaction{}
	w.tx, w.err = w.db.Begin(true)
	w.rows, w.bytes = 0, 0
}

func (w *writer) finish() error {
	if w.err == nil {
		w.err = w.commit()
	}
	return w.err
}

func (w *writer) abandon() {
	if w.tx != nil {
		_ = w.tx.Rollback() // which does nothing after a commit
	}
}

// get returns what is valid until the next put.
func (w *writer) get(bucket, board string, key []byte) []byte {
	if w.err != nil {
		return nil
	}
	return w.table(bucket, w.board(board).prefix).get(key)
}

func (w *writer) put(bucket, board string, key, value []byte) {
	if w.err != nil {
		return
	}
	rows := w.table(bucket, w.board(board).prefix)
	rows.bucket.FillPercent = 0.9 // as rows come in order
	rows.put(key, value)
	w.rows++
	w.bytes += len(value)
	if (w.rows >= batchRows || w.bytes >= batchBytes) && w.finish() == nil {
		w.begin()
	}
}

// soundRows goes through a bucket from end to end, which works even if a bad key is out of order.
func soundRows(tx *bolt.Tx, bucket string) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, value []byte) bool) {
		cursor := tx.Bucket([]byte(bucket)).Cursor()
		for key, stored := cursor.First(); key != nil; key, stored = cursor.Next() {
			if value, _, sound := unpack(key, stored); sound && !yield(key, value) {
				return
			}
		}
	}
}

// copyRows takes each record from whichever of its two rows is sound.
func (w *writer) copyRows(from *bolt.Tx) {
	for key, record := range soundRows(from, entriesBucket) {
		board, player := splitKey(key)
		w.put(entriesBucket, board, player, record)
	}
	for key, record := range soundRows(from, ladderBucket) {
		board, rung := splitKey(key)
		if player := playerAt(rung[1:]); rung[0] == 0 && w.get(entriesBucket, board, player) == nil {
			w.put(entriesBucket, board, player, record)
		}
	}
	for key, replay := range soundRows(from, replaysBucket) {
		if board, player := splitKey(key); w.get(entriesBucket, board, player) != nil {
			w.put(replaysBucket, board, player, replay)
		}
	}
	for key, holder := range soundRows(from, claimsBucket) {
		board, claimed := splitKey(key)
		w.put(claimsBucket, board, claimed, holder)
	}
}

// rank makes each board's ladder from its entries. It holds one board in memory at a time.
func (w *writer) rank() {
	if w.err != nil {
		return
	}
	for _, key := range w.keys("") {
		if w.err != nil {
			return
		}
		var steps []step
		b := w.board(key)
		for player, record := range b.entries().from(nil) {
			steps = append(steps, step{placeOf(b.decode(player, record)), bytes.Clone(record)})
		}
		layOut(steps, func(rung, value []byte) { w.put(ladderBucket, key, rung, value) })
	}
}
