package rating_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/memstore"
	"github.com/racekit-go/racekit/scoring/rating"
	"github.com/racekit-go/racekit/sim"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newLadder() (rating.Ladder, *scoring.Boards) {
	store := new(memstore.Keyed)
	return rating.Ladder{Store: store, Key: "r", Season: func(t time.Time) string { return t.Format("2006") }}, must(scoring.NewBoards(store))
}

func withID(id string, match rating.Match) rating.Match {
	match.ID = id
	return match
}

func TestASeasonsBoardStandsAndSkillCarriesOver(t *testing.T) {
	ladder, boards := newLadder()
	ctx := t.Context()
	old := withID("old", matchOf(inOrder("a", "b")))
	old.Names = map[string]string{"a": " Ann "}
	first := must(ladder.Record(ctx, old))
	final := must(boards.Page(ctx, "r/season/2026", 0, 10))
	assert.Equal(t, scoring.Entry{Player: "a", Name: "Ann", Points: first[0].After.Points(), At: today}, final[0].Entry)

	next := withID("next", matchOf(inOrder("c", "a")))
	next.At = today.AddDate(0, 1, 0)
	expected := must(ladder.Rating(ctx, "a", next.At))
	assert.Equal(t, expected, must(ladder.Record(ctx, next))[0].Before)
	assert.Equal(t, first[0].After.Value, expected.Value)
	assert.Greater(t, expected.Uncertainty, first[0].After.Uncertainty)

	old.At = next.At
	assert.Equal(t, first, must(ladder.Record(ctx, old)), "a repeat in another season")
	assert.Equal(t, final, must(boards.Page(ctx, "r/season/2026", 0, 10)))
	assert.Equal(t, "Ann", must(boards.Rank(ctx, "r/season/2027", "a")).Name)
	assert.Equal(t, []int{3, 2}, []int{must(boards.Count(ctx, "r")), must(boards.Count(ctx, "r/season/2027"))})
	assert.Equal(t, "old", must(boards.Page(ctx, "r/matches", 0, 1))[0].Player)
}

func TestAnAbandonedMatchPutsNobodyOnABoard(t *testing.T) {
	ladder, boards := newLadder()
	match := withID("m", matchOf(inOrder("a", "b")))
	match.Abandoned = true
	changes := must(ladder.Record(t.Context(), match))
	assert.Equal(t, changes[0].Before, changes[0].After)
	assert.Equal(t, []string{"r/matches"}, must(boards.Keys(t.Context(), "")))
	empty := withID("empty", matchOf())
	assert.Equal(t, must(ladder.Record(t.Context(), empty)), must(ladder.Record(t.Context(), empty)))
}

func TestBoardsImportRenameAndResetARating(t *testing.T) {
	ladder, boards := newLadder()
	ctx := t.Context()
	require.NoError(t, boards.Set(ctx, "r", scoring.Entry{Player: "a", Points: 2100}, nil))
	imported := rating.Rating{Value: 2100, Uncertainty: 300, At: today}
	assert.Equal(t, imported, must(ladder.Rating(ctx, "a", today)))
	change := must(ladder.Record(ctx, withID("m", matchOf(inOrder("a", "b")))))[0]
	assert.Equal(t, imported, change.Before)

	require.NoError(t, boards.SetName(ctx, "r", "a", "Ann"))
	assert.Equal(t, change.After, must(ladder.Rating(ctx, "a", today)))
	require.NoError(t, boards.Remove(ctx, "r", "a"))
	assert.Equal(t, rating.Rating{Value: 1500, Uncertainty: 300, At: today}, must(ladder.Rating(ctx, "a", today)))
}

func TestALadderRefusesWithTheCauseAndStoresNothing(t *testing.T) {
	good, boards := newLadder()
	duel := withID("m", matchOf(inOrder("a", "b")))
	for cause, spoil := range map[string]func(*rating.Ladder, *rating.Match){
		"Store is nil":      func(l *rating.Ladder, _ *rating.Match) { l.Store = nil },
		"key is 0":          func(l *rating.Ladder, _ *rating.Match) { l.Key = "" },
		"key is 258":        func(l *rating.Ladder, _ *rating.Match) { l.Key = strings.Repeat("k", 250) },
		"Season":            func(l *rating.Ladder, _ *rating.Match) { l.Season = func(time.Time) string { return "\x00" } },
		"length of ID is 0": func(_ *rating.Ladder, m *rating.Match) { m.ID = "" },
		"control character": func(_ *rating.Ladder, m *rating.Match) { m.Names = map[string]string{"b": "B\x07"} },
		"two results":       func(_ *rating.Ladder, m *rating.Match) { m.Races = [][]scoring.Result{inOrder("a", "a")} },
	} {
		ladder, match := good, duel
		spoil(&ladder, &match)
		_, err := ladder.Record(t.Context(), match)
		assert.ErrorIs(t, err, sim.ErrInvalid)
		assert.ErrorContains(t, err, cause)
	}
	assert.Empty(t, must(boards.Keys(t.Context(), "")))
}

// FuzzStored puts any bytes where a rating and a match's changes are kept. They are read or refused, and never rated over.
func FuzzStored(f *testing.F) {
	duel := withID("m", matchOf(inOrder("a", "b")))
	ladder, boards := newLadder()
	must(ladder.Record(f.Context(), duel))
	f.Add(must(boards.Replay(f.Context(), "r", "a")))
	f.Add(must(boards.Replay(f.Context(), "r/matches", "m")))
	f.Add([]byte("a lap"))
	f.Add([]byte{})
	f.Fuzz(func(t *testing.T, data []byte) {
		ladder, boards := newLadder()
		ctx := t.Context()
		require.NoError(t, boards.Set(ctx, "r/matches", scoring.Entry{Player: "m"}, data))
		_, _ = ladder.Record(ctx, duel)
		require.Zero(t, must(boards.Count(ctx, "r")), "the match has been recorded")

		require.NoError(t, boards.Set(ctx, "r", scoring.Entry{Player: "a"}, data))
		_, unread := ladder.Rating(ctx, "a", today)
		_, err := ladder.Record(ctx, withID("next", duel))
		require.Equal(t, unread == nil, err == nil)
		if err != nil {
			require.Equal(t, 1, must(boards.Count(ctx, "r")))
		}
	})
}
