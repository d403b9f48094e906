package boltstore

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

func open(t testing.TB, path string) (*Store, *scoring.Board) {
	store, err := Open(path)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, store.Close()) })
	board, err := scoring.NewBoard(store)
	require.NoError(t, err)
	return store, board
}

func entry(player string, n int) scoring.Entry {
	random := sim.NewRand(0, player, n)
	return scoring.Entry{Day: 20812, Player: player, Name: "Zoë", Points: random.IntN(31), Time: time.Duration(random.IntN(1e9)), At: time.UnixMilli(int64(n)).UTC()}
}

func TestAKilledWriterLosesNoAcknowledgedEntry(t *testing.T) {
	if path := os.Getenv("BOARD"); path != "" {
		_, board := open(t, path)
		for n := range 100_000 {
			player := fmt.Sprint(os.Getpid(), "-", n)
			require.NoError(t, board.Record(context.Background(), entry(player, 0)))
			fmt.Println(player)
		}
		return
	}
	path := filepath.Join(t.TempDir(), "board.db")
	var acknowledged []string
	for round := range 20 {
		writer := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		writer.Env = append(os.Environ(), "BOARD="+path)
		out, err := writer.StdoutPipe()
		require.NoError(t, err)
		require.NoError(t, writer.Start())
		for lines, n := bufio.NewScanner(out), 0; lines.Scan(); n++ {
			acknowledged = append(acknowledged, lines.Text())
			if n == 3*round {
				require.NoError(t, writer.Process.Kill())
			}
		}
		require.Error(t, writer.Wait())
	}
	_, board := open(t, path)
	require.Greater(t, len(acknowledged), 500)
	for _, player := range acknowledged {
		placing, err := board.Rank(t.Context(), 20812, player)
		require.NoError(t, err)
		require.Equal(t, entry(player, 0), placing.Entry)
	}
}
