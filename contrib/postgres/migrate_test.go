//go:build unix

package postgres_test

import (
	"os"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/contrib/postgres"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

func TestHostsThatStartTogetherMigrateOnceAndKeepWhatIsThere(t *testing.T) {
	s := site{pool: connect(t, ""), schema: newSchema()}
	var group sync.WaitGroup
	for _, name := range []string{"a", "b", "c", "d"} {
		pool := connect(t, "")
		group.Go(func() {
			db, err := postgres.Open(t.Context(), pool, s.schema)
			if assert.NoError(t, err) {
				assert.NoError(t, db.Checkpoints(name).Save(t.Context(), "room", nil))
			}
		})
	}
	group.Wait()
	assert.Equal(t, 2, s.number(t, `SELECT count(*) FROM racekit.migrations`))
	assert.Equal(t, 4, s.reopen(t, "").number(t, `SELECT count(*) FROM racekit.checkpoints`))
}

// released returns a new database with what the release of version 1 stored, and the settings that lead to it.
func released(t *testing.T) (s site, settings string) {
	database := newSchema()
	open(t).exec(t, `CREATE DATABASE `+database)
	settings = "dbname=" + database
	s = site{pool: connect(t, settings), schema: "racekit"}
	s.exec(t, string(must(os.ReadFile("testdata/1.sql"))))
	return s, settings
}

func TestTheFirstSchemaComesBackWholeForTheRolesThatUsedIt(t *testing.T) {
	s, settings := released(t)
	role, ctx := newSchema()+"_player", t.Context()
	s.exec(t, `CREATE ROLE `+role+` LOGIN; GRANT USAGE ON SCHEMA racekit TO `+role+
		`; GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA racekit TO `+role)
	s = s.reopen(t, settings).reopen(t, settings+" user="+role)

	second := scoring.Entry{Player: "p1", Name: "Zoë", Day: 20000, Points: 1, Time: time.Minute, At: time.UnixMilli(1000).UTC()}
	assert.Equal(t, scoring.Placing{Rank: 2, Entry: second}, must(s.boards().Rank(ctx, "spa", "p1")))
	assert.Equal(t, 3, must(s.boards().Count(ctx, "spa")))
	assert.Equal(t, []byte("lap"), must(s.Keyed().Replay(ctx, "spa", "p1")))
	assert.Equal(t, []string{"p0"}, must(s.Keyed().Claim(ctx, "spa", "p1", []uint64{7})))
	assert.Equal(t, [][]byte{[]byte("replay")}, must(s.Replays().Load(ctx, "match")))
	assert.Equal(t, []postgres.Recording{{Race: 1, Pieces: 1, Ended: true}}, must(s.Replays().Recordings(ctx, "match")))
	changes := must(s.ladder().Record(ctx, matchOf("match", "p1", "p0")))
	assert.Equal(t, changes, must(s.ladder().Record(ctx, matchOf("match", "p1", "p0"))))
	assert.Equal(t, 1, must(s.boards().Rank(ctx, board, "p1")).Rank)
	store := s.Checkpoints("host")
	assert.Equal(t, []string{"room"}, must(store.Keys(ctx)))
	require.NoError(t, store.Save(ctx, "room", []byte("newest")))
	assert.Equal(t, [][]byte{[]byte("newest"), []byte("newer"), []byte("older")}, must(store.Load(ctx, "room")))
}

func TestMigratingMendsTheRanksOfABoardThatWasTruncated(t *testing.T) {
	s, settings := released(t)
	s.fill(t, 2400)
	s.exec(t, `TRUNCATE racekit.entries`)
	s.exec(t, `INSERT INTO racekit.entries (board, player, points, time_ns, at_ms) VALUES ($1, 'ann', -1, 0, 0)`, board)
	s = s.reopen(t, settings)
	assert.Equal(t, 1, must(s.boards().Rank(t.Context(), board, "ann")).Rank)
	assert.Equal(t, 1, must(s.boards().Count(t.Context(), board)))
}

func TestAMigrationThatFailsLeavesNothing(t *testing.T) {
	s := site{pool: connect(t, ""), schema: newSchema()}
	s.exec(t, `CREATE SCHEMA `+s.schema+`; CREATE TABLE racekit.entries (theirs integer)`)
	_, err := postgres.Open(t.Context(), s.pool, s.schema)
	assert.ErrorContains(t, err, `"entries" already exists`)
	assert.Equal(t, 1, s.number(t, `SELECT count(*) FROM pg_tables WHERE schemaname = '`+s.schema+`'`))
}

func TestARoleThatCannotCreateOpensASchemaThatIsUpToDate(t *testing.T) {
	s := open(t)
	role := s.schema + "_player"
	s.exec(t, `CREATE ROLE `+role+` LOGIN; GRANT USAGE ON SCHEMA `+s.schema+` TO `+role+
		`; GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA `+s.schema+` TO `+role)
	s.DB = must(postgres.Open(t.Context(), connect(t, "user="+role), s.schema))
	assert.NoError(t, s.Checkpoints("host").Save(t.Context(), "room", []byte("saved")))
	assert.NoError(t, s.boards().Set(t.Context(), board, scoring.Entry{Player: "ann"}, nil))
}

func TestWhatCannotBeOpenedIsRefusedWithItsCause(t *testing.T) {
	s, ctx := open(t), t.Context()
	s.exec(t, `INSERT INTO racekit.migrations (version) VALUES (99)`)
	_, err := postgres.Open(ctx, s.pool, s.schema)
	assert.ErrorIs(t, err, sim.ErrVersion)

	for _, schema := range []string{"", "Upper", `a"; DROP TABLE b`, "1st"} {
		_, err = postgres.Open(ctx, s.pool, schema)
		assert.ErrorIs(t, err, sim.ErrInvalid, schema)
	}
	_, err = postgres.Open(ctx, nil, "racekit")
	assert.ErrorIs(t, err, sim.ErrInvalid)
	_, err = postgres.Open(ctx, connect(t, "dbname=mistyped"), "racekit")
	assert.ErrorContains(t, err, `"mistyped" does not exist`)

	s.exec(t, `CREATE DATABASE `+s.schema+` TEMPLATE template0 ENCODING 'LATIN1'`)
	_, err = postgres.Open(ctx, connect(t, "dbname="+s.schema), "racekit")
	require.ErrorContains(t, err, "encoding is LATIN1")
}
