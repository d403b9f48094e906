package nakama_test

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/heroiclabs/nakama-common/runtime"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/contrib/nakama"
	"github.com/racekit-go/racekit/sim"
)

func boardOf(daysAgo int) string {
	return fmt.Sprint("racekit_sprint_", sim.DayOf(time.Now().UTC())-sim.Day(daysAgo))
}

func (s *server) fill(board string, owners ...string) {
	require.NoError(s.t, s.LeaderboardCreate(s.t.Context(), board, true, "desc", "best", "", nil, true))
	for _, owner := range owners {
		must(s.LeaderboardRecordWrite(s.t.Context(), board, owner, "user "+owner, 10, 10_999_998_999, nil, nil))
	}
}

func TestOldDailyBoardsMoveToStorageWithAllTheirRecords(t *testing.T) {
	const days, crowd = 250, 250 // each is more than two pages
	serve(t, func(t *testing.T, s *server) {
		kept := []string{"weekly", "racekit_sprint_best", "racekit_studios_1990-01-01"}
		for _, board := range kept {
			s.fill(board, "ann")
		}
		for age := range days {
			s.fill(boardOf(age), "ann")
			if age <= 30 {
				kept = append(kept, boardOf(age))
			}
		}
		for n := range crowd {
			s.fill(boardOf(31), fmt.Sprint(n))
		}
		s.fill(boardOf(31), deletedUser)

		must(s.find("ann", quickSprint))
		db := s.snapshot()
		assert.ElementsMatch(t, kept, slices.Collect(maps.Keys(db.boards)))
		assert.Len(t, db.objects, days-31+crowd)
		made := fmt.Sprint(time.Now().Unix())
		assert.Equal(t, runtime.StorageWrite{
			Collection: boardOf(31), Key: made, UserID: "ann", PermissionRead: 2,
			Value: `{"username":"user ann","score":10,"subscore":"10999998999"}`,
		}, db.objects[objectID{boardOf(31), "ann", made}])

		time.Sleep(25 * time.Hour)
		assert.Len(t, s.snapshot().boards, len(kept)-1)
		assert.Empty(t, s.logged())
	}, sprintMode)
}

func TestAnEstimateKeepsItsMarkInStorage(t *testing.T) {
	serve(t, func(t *testing.T, s *server) {
		s.fill(boardOf(31))
		must(s.LeaderboardRecordWrite(t.Context(), boardOf(31), "ann", "Ann", 1, 2, map[string]any{"estimated": true}, nil))
		must(s.find("ann", quickSprint))
		stored := s.snapshot().objects[objectID{boardOf(31), "ann", fmt.Sprint(time.Now().Unix())}]
		assert.Equal(t, `{"username":"Ann","score":1,"subscore":"2","estimated":true}`, stored.Value)
	}, sprintMode)
}

func TestABoardIsKeptUntilItsRecordsAreStored(t *testing.T) {
	for _, call := range []string{"LeaderboardRecordsList", "StorageWrite"} {
		t.Run(call, func(t *testing.T) {
			eachFault(t, func(t *testing.T, fault func(context.Context) error, _ string) {
				s := newServer(t, nakama.DefaultConfig(sprintMode))
				s.fill(boardOf(40), "ann")
				s.fail(call, fault)
				must(s.find("ann", quickSprint))
				time.Sleep(30 * time.Second)
				assert.Equal(t, []string{"ann"}, s.ranked())
				assert.Contains(t, s.logged(), "archiving leaderboard "+boardOf(40))
				s.inject(nil)
				time.Sleep(time.Minute)
				assert.Empty(t, s.snapshot().boards)
				assert.Len(t, s.snapshot().objects, 1)
			})
		})
	}
}

func TestBoardDaysOfZeroKeepsEveryBoard(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		config := nakama.DefaultConfig(sprintMode)
		config.BoardDays = 0
		s := newServer(t, config)
		s.fill(boardOf(400), "ann")
		must(s.find("ann", quickSprint))
		assert.Len(t, s.snapshot().boards, 1)

		config.BoardDays = -1
		assert.ErrorContains(t, config.Validate(), "BoardDays is -1")
	})
}
