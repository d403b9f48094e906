package boltstore

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	bolt "go.etcd.io/bbolt"
)

// namedRows is how many bad rows a report names.
const namedRows = 20

// An audit is what reading all of a file showed.
type audit struct {
	tallied   bool  // it has today's buckets
	outdated  bool  // it lacks them, or has those of an earlier release
	misplaced error // a key is out of order, or the list of free pages is wrong

	bad      map[string]int // how many rows, by bucket
	examples []string
}

func (a *audit) sound() bool { return a.misplaced == nil && len(a.bad) == 0 }

func (a *audit) noteBad(bucket, description string) {
	if a.bad == nil {
		a.bad = map[string]int{}
	}
	a.bad[bucket]++
	if len(a.examples) < namedRows {
		a.examples = append(a.examples, description)
	}
}

// run fails the transaction if the file has damage whose extent cannot be known.
func (a *audit) run(t *transaction) {
	for problem := range t.tx.Check() {
		if a.misplaced == nil {
			a.misplaced = damaged("%.200v", problem)
		}
	}
	a.tallied = t.tx.Bucket([]byte(tallyBucket)) != nil
	a.outdated = !a.tallied
	if a.tallied {
		t.fail(a.checkRows(t))
	}
	t.fail(t.tx.ForEach(func(name []byte, bucket *bolt.Bucket) error {
		switch {
		case bucket != nil && isEarlierBucket(name):
			a.outdated = true
			return a.misplaced // since no tally can vouch for its rows
		case bucket != nil && a.tallied && (string(name) == tallyBucket || slices.Contains(rowBuckets, string(name))):
			return nil
		}
		return damaged("it has a bucket named %.40q, which is no part of a leaderboard file", name)
	}))
	if !a.tallied {
		t.fail(a.misplaced)
	}
}

func (a *audit) checkRows(t *transaction) error {
	want, err := t.tally()
	if err != nil {
		return err
	}
	var found tally
	for _, name := range rowBuckets {
		bucket := t.tx.Bucket([]byte(name))
		if bucket == nil {
			return damaged("its bucket %q has gone", name)
		}
		cursor := bucket.Cursor()
		for key, stored := cursor.First(); key != nil; key, stored = cursor.Next() {
			_, sum, sound := unpack(key, stored)
			if !sound {
				a.noteBad(name, describeRow(name, key))
			}
			found.Rows++
			found.Sum += sum
		}
	}
	if found.Rows != want.Rows || found.Sum != want.Sum && len(a.bad) == 0 {
		return damaged("its %d rows are not the %d that were written", found.Rows, want.Rows)
	}
	return nil
}

// report tells of the damage in a file that has been rebuilt.
func (a *audit) report() error {
	total := 0
	for _, count := range a.bad {
		total += count
	}
	problem := a.misplaced
	if total > 0 {
		problem = damaged("bad rows: %d (%s)", total, strings.Join(a.examples, "; "))
	}
	outcome := "only what those rows held may be lost"
	if total == cmp.Or(a.bad[entriesBucket], a.bad[ladderBucket]) { // either has all that the other does
		outcome = "nothing was lost"
	}
	return fmt.Errorf("%w; it is repaired, and %s", problem, outcome)
}
