package nakama

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/racekit-go/racekit/sim"
)

// slowest is the longest time that a leaderboard tells apart, in milliseconds.
const slowest = 999_999_999

// board returns the id of a mode's leaderboard for the tracks of a day.
func (c *Config) board(mode string, day sim.Day) string {
	return fmt.Sprintf("%s_%s_%v", c.Name, mode, day)
}

// dayOfBoard reports false for a leaderboard that is not one of the modes' own.
func (c *Config) dayOfBoard(id string) (sim.Day, bool) {
	day, err := sim.ParseDay(id[strings.LastIndex(id, "_")+1:])
	if err != nil {
		return 0, false
	}
	for _, mode := range c.Lobby.Modes {
		if id == c.board(mode.Name, day) {
			return day, true
		}
	}
	return 0, false
}

// boardEntry is one player's result for a leaderboard.
type boardEntry struct {
	Board, User, Name string
	Points            int
	Time              time.Duration
	Estimated         bool
}

// write puts the entry on its board. Writing it again changes nothing.
func (e *boardEntry) write(ctx context.Context, nk runtime.NakamaModule) error {
	if err := nk.LeaderboardCreate(ctx, e.Board, true, "desc", "best", "", nil, true); err != nil { // from Nakama's cache, once it exists
		return err
	}
	points := int64(max(e.Points, 0)) // Nakama has no negative scores
	// Nakama takes metadata only with a better result. Given none, it would keep the last result's.
	metadata := map[string]any{"estimated": e.Estimated}
	_, err := nk.LeaderboardRecordWrite(ctx, e.Board, e.User, e.Name, points, subscore(points, e.Time), metadata, nil)
	return err
}

// subscore sorts as the score does, highest first, so it holds the time inverted. It holds the
// points as well, because Nakama keeps the best score and the best subscore each by itself,
// and would otherwise pair one set's points with another's time.
func subscore(points int64, t time.Duration) int64 {
	return points*(slowest+1) + slowest - min(t.Milliseconds(), slowest)
}
