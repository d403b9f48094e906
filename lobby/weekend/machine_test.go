package weekend_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/lobby/weekend"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/track"
)

func TestWhateverIsDoneAWeekendEndsWithSoundResults(t *testing.T) {
	base := short(t)
	road, err := track.Tiles{MinLength: 400, MaxLength: 600, Width: 16}.Generate(1)
	require.NoError(t, err)
	base.Tracks, base.Stoppage, base.Race.FinishWindow = raceset.Supplied(road), 3*time.Second, 5*time.Second
	base.PieceTime = time.Minute
	sessions := rapid.SampledFrom([]weekend.Session{
		{Kind: weekend.Qualifying, Duration: 10 * time.Second}, {Kind: weekend.Race, Laps: 2, Stops: 1},
		{Kind: weekend.Race, Laps: 1, Rolling: true}, {Kind: weekend.Race, Duration: 40 * time.Second},
	})
	orders := rapid.SampledFrom([]lobby.Command{
		weekend.Next, weekend.RedFlag, weekend.RedFlag, weekend.Swap, raceset.Respawn{}, stewards("yellow"), stewards("green"),
		stewards("penalize 0 disqualify"), stewards("penalize 1 stop-go"), stewards("penalize 0 5s"), stewards("pardon 1 all"),
		weekend.End(1), weekend.End(2), weekend.Restart(1), weekend.Confirm(1), stewards("delete 0 1"), stewards("grid 0 1"),
	})
	rapid.Check(t, func(r *rapid.T) {
		config := base
		config.Sessions = rapid.SliceOfN(sessions, 1, 2).Draw(r, "sessions")
		e := start(r, config, rapid.IntRange(1, 2).Draw(r, "cars"), lobby.Player{ID: "a", Role: weekend.Admin, Loadout: lobby.Loadout{Extra: "A"}})
		e.drop(0)
		for i := range rapid.IntRange(0, 10).Draw(r, "steps") {
			e.run(rapid.SampledFrom([]time.Duration{0, time.Second, 4 * time.Second, 25 * time.Second}).Draw(r, "wait"))
			latest := e.tickets[len(e.tickets)-1]
			switch rapid.IntRange(0, 6).Draw(r, "action") { // any of these may be refused
			case 0:
				_ = e.join(lobby.Player{ID: fmt.Sprint(i), Role: weekend.Admin, Loadout: lobby.Loadout{Extra: rapid.SampledFrom([]string{"", "A"}).Draw(r, "team")}})
			case 1:
				_ = e.room.Leave(latest)
			case 2:
				e.crash()
			case 3:
				_ = e.room.Do(latest, orders.Draw(r, "order"))
			default:
				_ = e.room.Direct(orders.Draw(r, "order"))
			}
		}
		for e.room.Phase() == lobby.Playing {
			e.direct(weekend.Next)
			e.run(100 * time.Millisecond)
		}
		e.crash()
		require.Len(r, e.game().Results(), len(config.Sessions))
		for _, result := range e.game().Results() {
			_, err := scoring.Standings(scoring.DefaultConfig(), result.Scoring())
			assert.NoError(r, err)
		}
		assert.NotEmpty(r, e.room.Results()[0].Scores)
		e.finishAsReplayed()
	})
}
