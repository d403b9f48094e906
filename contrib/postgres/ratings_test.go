//go:build unix

package postgres_test

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/rating"
)

func (s site) ladder() rating.Ladder {
	return rating.Ladder{Store: s.Ratings(), Key: board, Season: func(time.Time) string { return "1" }}
}

func matchOf(id string, players ...string) rating.Match {
	race := make([]scoring.Result, len(players))
	for i, player := range players {
		race[i] = scoring.Result{Name: player, Place: i + 1}
	}
	return rating.Match{ID: id, Races: [][]scoring.Result{race}}
}

func TestHostsThatDeliverTheSameMatchesThroughACrashCountEachOnce(t *testing.T) {
	const hosts, matches = 3, 60
	s, ctx := open(t).tiny(t), t.Context()
	var told [hosts][matches][]rating.Change
	var delivered atomic.Int64
	var group sync.WaitGroup
	defer group.Wait()
	for h := range hosts {
		ladder := s.reopen(t, "").ladder()
		group.Go(func() {
			for turn := range matches {
				m := (turn + h/2*matches/2) % matches
				match := matchOf(fmt.Sprint(m), fmt.Sprint(m%7), "ann", fmt.Sprint(7+m%5))
				changes, err := ladder.Record(ctx, match)
				if err != nil { // the crash came as it committed
					changes, err = ladder.Record(ctx, match)
				}
				assert.NoError(t, err)
				told[h][m] = changes
				delivered.Add(1)
			}
		})
	}
	eventually(t, "matches are recorded", func() bool { return delivered.Load() > 10 })
	outage(t, crash)()
	group.Wait()
	for _, changes := range told {
		assert.Equal(t, told[0], changes)
	}
	assert.Equal(t, matches, must(s.ladder().Rating(ctx, "ann", time.Time{})).Races)
	assert.Equal(t, matches, must(s.boards().Count(ctx, board+"/matches")))
	assert.Less(t, s.number(t, `SELECT max(size) FROM racekit.spans`), 20, "spans are divided")
}

func TestAMatchThatFailsPartWayChangesNobody(t *testing.T) {
	s, ctx := open(t), t.Context()
	s.exec(t, `ALTER TABLE racekit.entries ADD CONSTRAINT refusal CHECK (player <> 'cy')`)
	match := matchOf("m", "ann", "bo", "cy")
	require.ErrorContains(t, only(s.ladder().Record(ctx, match)), "refusal")
	assert.Zero(t, s.number(t, `SELECT count(*) FROM racekit.entries`))
	s.exec(t, `ALTER TABLE racekit.entries DROP CONSTRAINT refusal`)
	assert.Equal(t, must(rating.Rate(rating.Default(), nil, match)), must(s.ladder().Record(ctx, match)))
}
