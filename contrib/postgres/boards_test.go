//go:build unix

package postgres_test

import (
	"fmt"
	"maps"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

const board = "monza/gt3"

// tiny makes spans so small that a few dozen entries divide and join them all the time.
func (s site) tiny(t *testing.T) site {
	s.exec(t, `CREATE OR REPLACE FUNCTION racekit.span_size() RETURNS bigint IMMUTABLE LANGUAGE sql AS 'SELECT 3::bigint'`)
	return s
}

func (s site) boards() *scoring.Boards { return must(scoring.NewBoards(s.Keyed())) }

// fill imports players "1" and up, with times in no order, as the manual says to.
func (s site) fill(t testing.TB, count int) {
	s.exec(t, `INSERT INTO racekit.entries (board, player, points, time_ns, at_ms)
		SELECT $1, convert_to(n::text, 'UTF8'), 0, abs(hashint4(n)::bigint), 0 FROM generate_series(1, $2::integer) n`, board, count)
	s.exec(t, `SELECT racekit.recut($1)`, board)
}

// agrees checks every rank and every page against the entries in order.
func agrees(t *testing.T, boards *scoring.Boards, want []scoring.Entry) {
	ctx := t.Context()
	require.Equal(t, len(want), must(boards.Count(ctx, board)))
	placings := make([]scoring.Placing, len(want))
	players := make([]string, len(want))
	for i, e := range want {
		placings[i], players[i] = scoring.Placing{Rank: i + 1, Entry: e}, e.Player
	}
	require.Equal(t, placings, must(boards.Among(ctx, board, players)))
	for skip := range len(want) + 1 {
		require.Equal(t, placings[skip:min(skip+4, len(want))], must(boards.Page(ctx, board, skip, 4)))
	}
}

func TestRanksStayTrueAsRivalWritersDivideAndJoinSpans(t *testing.T) {
	const writers, players, rounds = 6, 12, 6
	s := openWith(t, "default_transaction_isolation=serializable").tiny(t)
	var latest [writers]map[string]scoring.Entry
	var group sync.WaitGroup
	for w := range writers {
		latest[w] = map[string]scoring.Entry{}
		group.Go(func() {
			random := sim.NewRand(uint64(w), "writer", 0)
			for n := range players * rounds {
				// Points keep rising, as a season's totals do, so the entries leave empty spans behind.
				e := scoring.Entry{Player: fmt.Sprint(w, "/", random.IntN(players)), Points: n/4 + random.IntN(3) - 5, At: time.UnixMilli(0).UTC()}
				if random.IntN(6) == 0 {
					delete(latest[w], e.Player)
					assert.NoError(t, s.boards().Remove(t.Context(), board, e.Player))
				} else {
					latest[w][e.Player] = e
					assert.NoError(t, s.boards().Set(t.Context(), board, e, nil))
				}
			}
		})
	}
	group.Wait()
	var want []scoring.Entry
	for _, entries := range latest {
		want = slices.AppendSeq(want, maps.Values(entries))
	}
	slices.SortFunc(want, scoring.CompareEntries)
	agrees(t, s.boards(), want)
	assert.Greater(t, s.number(t, `SELECT count(*) FROM racekit.spans`), len(want)/12, "spans are divided")
	assert.Less(t, s.number(t, `SELECT count(*) FROM racekit.spans`), len(want), "and joined")
}

func TestRanksFollowChangesThatAreMadeInSQL(t *testing.T) {
	s := open(t).tiny(t)
	s.fill(t, 50)
	assert.Less(t, s.number(t, `SELECT max(size) FROM racekit.spans`), 6)
	want := must(s.Keyed().Range(t.Context(), board, 0, 100))
	require.Len(t, want, 50)
	require.True(t, slices.IsSortedFunc(want, scoring.CompareEntries))
	agrees(t, s.boards(), want)

	s.exec(t, `DELETE FROM racekit.entries WHERE player LIKE '1%'`)
	s.exec(t, `UPDATE racekit.entries SET points = -1 WHERE player LIKE '2%'`)
	want = slices.DeleteFunc(want, func(e scoring.Entry) bool { return e.Player[0] == '1' })
	for i, e := range want {
		if e.Player[0] == '2' {
			want[i].Points = -1
		}
	}
	slices.SortFunc(want, scoring.CompareEntries)
	agrees(t, s.boards(), want)

	require.NoError(t, s.boards().Drop(t.Context(), board))
	assert.Zero(t, s.number(t, `SELECT (SELECT count(*) FROM racekit.spans) + (SELECT count(*) FROM racekit.entries)`))
}

func TestRanksAreTrueAfterATruncate(t *testing.T) {
	s, ctx := open(t).tiny(t), t.Context()
	for _, tables := range []string{"racekit.entries", "racekit.entries, racekit.spans"} {
		s.fill(t, 50)
		s.exec(t, `TRUNCATE `+tables)
		assert.Empty(t, must(s.Keyed().Keys(ctx, "")))
		ann := scoring.Entry{Player: "ann", Points: -1, At: time.UnixMilli(0).UTC()}
		require.NoError(t, s.boards().Set(ctx, board, ann, nil))
		agrees(t, s.boards(), []scoring.Entry{ann})
		require.NoError(t, s.boards().Drop(ctx, board))
	}

	s.fill(t, 50)
	want := must(s.Keyed().Range(ctx, board, 0, 100))
	s.exec(t, `TRUNCATE racekit.spans`)
	agrees(t, s.boards(), want)
}

func TestRecountMendsRanksAfterAChangeThatSkippedTheTriggers(t *testing.T) {
	s := open(t).tiny(t)
	s.fill(t, 50)
	want := must(s.Keyed().Range(t.Context(), board, 0, 100))
	s.exec(t, `BEGIN; SET LOCAL session_replication_role = replica; DELETE FROM racekit.entries WHERE player LIKE '1%'; COMMIT`)
	s.exec(t, `SELECT racekit.recount()`)
	agrees(t, s.boards(), slices.DeleteFunc(want, func(e scoring.Entry) bool { return e.Player[0] == '1' }))
}

func TestOneStatementTouchesTwentyThousandBoards(t *testing.T) {
	s := open(t)
	s.exec(t, `INSERT INTO racekit.entries (board, player, points, time_ns, at_ms) SELECT n, 'ann', 0, 0, 0 FROM generate_series(1, 20000) n`)
	s.exec(t, `SELECT racekit.recut(n::text) FROM generate_series(1, 20000) n`)
	assert.Len(t, must(s.Keyed().Keys(t.Context(), "")), 20000)
	s.exec(t, `DELETE FROM racekit.entries WHERE player = 'ann'`)
	assert.Empty(t, must(s.Keyed().Keys(t.Context(), "")))
}
