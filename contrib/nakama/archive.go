package nakama

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"time"

	"github.com/heroiclabs/nakama-common/api"
	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/racekit-go/racekit/sim"
)

// boardPage is the most leaderboards that Nakama lists at once. Records are moved as many at a time.
const boardPage = 100

// archivedRecord is the value of a record's object in storage.
type archivedRecord struct {
	Username  string `json:"username"`
	Score     int64  `json:"score"`
	Subscore  int64  `json:"subscore,string"` // too large for a JavaScript number
	Estimated bool   `json:"estimated,omitempty"`
}

// archiveOldBoards moves the leaderboards that are past BoardDays to storage. Nakama would
// otherwise load every day's board, with the rank of every record, each time that it starts.
func archiveOldBoards(s server, config *Config) {
	if config.BoardDays == 0 {
		return
	}
	oldestKept := sim.DayOf(time.Now().In(config.Lobby.Zone)) - sim.Day(config.BoardDays)
	var old []*api.Leaderboard // all are found first, as deleting one would shift Nakama's pages
	_ = eachPage(s, call{leaderboard, "listing the leaderboards", callTime},
		func(_ context.Context, cursor string) ([]*api.Leaderboard, string, error) {
			list, err := s.nk.LeaderboardList(boardPage, cursor)
			return list.GetLeaderboards(), list.GetCursor(), err
		},
		func(boards []*api.Leaderboard) error {
			for _, board := range boards {
				if day, ours := config.dayOfBoard(board.GetId()); ours && day < oldestKept {
					old = append(old, board)
				}
			}
			return nil
		})
	for _, board := range old {
		archive(s, board)
	}
}

// archive deletes a leaderboard once all its records are in storage. After a failure it can simply be called again.
func archive(s server, board *api.Leaderboard) {
	subject := "archiving leaderboard " + board.GetId()
	err := eachPage(s, call{leaderboard, subject, callTime},
		func(ctx context.Context, cursor string) ([]*api.LeaderboardRecord, string, error) {
			records, _, next, _, err := s.nk.LeaderboardRecordsList(ctx, board.GetId(), nil, boardPage, cursor, 0)
			return records, next, err
		},
		func(records []*api.LeaderboardRecord) error {
			return s.try(storage, subject, func(ctx context.Context) error { return storeRecords(ctx, s.nk, board, records) })
		})
	if err == nil {
		_ = s.try(leaderboard, subject, func(ctx context.Context) error { return s.nk.LeaderboardDelete(ctx, board.GetId()) })
	}
}

// storeRecords makes each record an object of its own user, so that it goes with the account, as it would from the board.
func storeRecords(ctx context.Context, nk runtime.NakamaModule, board *api.Leaderboard, records []*api.LeaderboardRecord) error {
	var owners []string
	for _, record := range records {
		owners = append(owners, record.GetOwnerId())
	}
	users, err := nk.UsersGetId(ctx, owners, nil)
	if err != nil {
		return err
	}
	// A very late result makes the board anew. With this key, its record does not replace a better one.
	key := strconv.FormatInt(board.GetCreateTime().GetSeconds(), 10)
	var writes []*runtime.StorageWrite
	for _, record := range records {
		if !slices.ContainsFunc(users, func(u *api.User) bool { return u.GetId() == record.GetOwnerId() }) {
			continue // the account was deleted while its result was on the way, and storage would refuse it
		}
		var metadata struct{ Estimated bool }
		_ = json.Unmarshal([]byte(record.GetMetadata()), &metadata) // a record that somebody else wrote may have any metadata, or none
		value, err := json.Marshal(archivedRecord{record.GetUsername().GetValue(), record.GetScore(), record.GetSubscore(), metadata.Estimated})
		if err != nil {
			return err
		}
		writes = append(writes, &runtime.StorageWrite{
			Collection: board.GetId(), Key: key, UserID: record.GetOwnerId(), Value: string(value),
			PermissionRead: runtime.STORAGE_PERMISSION_PUBLIC_READ, PermissionWrite: runtime.STORAGE_PERMISSION_NO_WRITE,
		})
	}
	_, err = nk.StorageWrite(ctx, writes)
	return err
}
