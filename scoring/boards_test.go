package scoring_test

import (
	"context"
	"fmt"
	"log"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/memstore"
	"github.com/racekit-go/racekit/sim"
)

func ExampleBoards() {
	ctx := context.Background()
	boards, err := scoring.NewBoards(new(memstore.Keyed))
	if err != nil {
		log.Fatal(err)
	}
	for _, e := range []scoring.Entry{
		{Player: "ann", Time: 92 * time.Second}, {Player: "bo", Time: 90 * time.Second},
		{Player: "cy", Time: 91 * time.Second}, {Player: "ann", Time: 95 * time.Second},
	} {
		if _, err := boards.Record(ctx, "monza/gt3", e, nil); err != nil {
			log.Fatal(err)
		}
	}
	friends, err := boards.Among(ctx, "monza/gt3", []string{"ann", "bo", "di"})
	if err != nil {
		log.Fatal(err)
	}
	for i, p := range friends {
		fmt.Printf("%d. %s %v, number %d in the world\n", i+1, p.Player, p.Time, p.Rank)
	}
	// Output:
	// 1. bo 1m30s, number 1 in the world
	// 2. ann 1m32s, number 3 in the world
}

func errorOf[T any](_ T, err error) error { return err }

func TestBoardsRefuseWhatIsBeyondTheirLimitsAndKeepNothingOfIt(t *testing.T) {
	ctx, e := t.Context(), scoring.Entry{Player: "a"}
	boards, err := scoring.NewBoards(new(memstore.Keyed))
	require.NoError(t, err)
	for _, key := range []string{"", "a\x00", "\xff", strings.Repeat("k", scoring.MaxKeyBytes+1)} {
		for _, err := range []error{
			boards.Set(ctx, key, e, nil), boards.SetName(ctx, key, "a", "Ann"), boards.Remove(ctx, key, "a"), boards.Drop(ctx, key),
			errorOf(boards.Claim(ctx, key, "a", nil)), errorOf(boards.Page(ctx, key, 0, 1)), errorOf(boards.Rank(ctx, key, "a")),
			errorOf(boards.Around(ctx, key, "a", 1)), errorOf(boards.Among(ctx, key, nil)), errorOf(boards.Count(ctx, key)),
			errorOf(boards.Replay(ctx, key, "a")),
		} {
			assert.ErrorIs(t, err, sim.ErrInvalid)
			assert.ErrorContains(t, err, "the board's key")
		}
	}
	for cause, err := range map[string]error{
		"KeyedStore is nil":  errorOf(scoring.NewBoards(nil)),
		"size of the replay": boards.Set(ctx, "k", e, make([]byte, scoring.MaxReplayBytes+1)),
		"Time is negative":   boards.Set(ctx, "k", scoring.Entry{Player: "a", Time: -1}, nil),
		"number to skip":     errorOf(boards.Page(ctx, "k", -1, 1)),
		"the count":          errorOf(boards.Page(ctx, "k", 0, scoring.MaxPage+1)),
		"number of players":  errorOf(boards.Among(ctx, "k", make([]string, scoring.MaxPage+1))),
		"a player's id":      errorOf(boards.Claim(ctx, "k", "", []uint64{1})),
		"number of prints":   errorOf(boards.Claim(ctx, "k", "a", make([]uint64, scoring.MaxPage+1))),
		"control character":  errorOf(boards.Daily("\n")),
		"not UTF-8":          errorOf(boards.Keys(ctx, "\xff")),
	} {
		assert.ErrorIs(t, err, sim.ErrInvalid, cause)
		assert.ErrorContains(t, err, cause)
	}
	keys, err := boards.Keys(ctx, "")
	require.NoError(t, err)
	assert.Empty(t, keys)
}

func TestEveryWayToADailyBoardUsesItsKeys(t *testing.T) {
	ctx, store := t.Context(), new(memstore.Keyed)
	boards, err := scoring.NewBoards(store)
	require.NoError(t, err)
	days, err := boards.Daily("rally")
	require.NoError(t, err)
	for player, open := range map[string]func() (*scoring.Board, error){
		"ann": func() (*scoring.Board, error) { return scoring.NewDailyBoard(store, "rally") },
		"bo":  func() (*scoring.Board, error) { return scoring.NewBoard(days) },
		"cy":  func() (*scoring.Board, error) { return scoring.NewBoard(store) },
	} {
		board, err := open()
		require.NoError(t, err)
		require.NoError(t, board.Record(ctx, scoring.Entry{Day: 20812, Player: player}))
	}
	keys, err := boards.Keys(ctx, "")
	require.NoError(t, err)
	assert.Equal(t, []string{"/2026-12-25", "rally/2026-12-25"}, keys)
	count, err := boards.Count(ctx, "rally/2026-12-25")
	require.NoError(t, err)
	assert.Equal(t, 2, count)
}
