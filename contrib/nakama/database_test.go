package nakama_test

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing/synctest"
	"time"

	"github.com/heroiclabs/nakama-common/api"
	"github.com/heroiclabs/nakama-common/runtime"
	"google.golang.org/protobuf/types/known/timestamppb"
	"google.golang.org/protobuf/types/known/wrapperspb"
)

const (
	systemUser  = "00000000-0000-0000-0000-000000000000"
	deletedUser = "deleted"
)

// database is what outlives a Nakama process. The server's methods on it refuse what Nakama's do.
type database struct {
	mu       sync.Mutex
	objects  map[objectID]runtime.StorageWrite
	boards   map[string]time.Time // to when they were made
	metadata map[[2]string]string // by board and owner, as last written
	records  []record             // every write to a board that still exists
}

type objectID struct{ collection, user, key string }

type record struct {
	board, owner, name string
	score, subscore    int64
}

func newDatabase() *database {
	return &database{objects: map[objectID]runtime.StorageWrite{}, boards: map[string]time.Time{}, metadata: map[[2]string]string{}}
}

func idOf(collection, user, key string) objectID {
	if user == "" {
		user = systemUser
	}
	return objectID{collection, user, key}
}

// inject has fault asked before each call to the database, which it is told as the method's name and any owner.
func (s *server) inject(fault func(ctx context.Context, call string) error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fault = fault
}

// fail injects a fault into the calls that start with prefix.
func (s *server) fail(prefix string, fault func(context.Context) error) {
	s.inject(func(ctx context.Context, call string) error {
		if strings.HasPrefix(call, prefix) {
			return fault(ctx)
		}
		return nil
	})
}

func (s *server) transact(ctx context.Context, call string, do func(*database) error) error {
	s.mu.Lock()
	fault := s.fault
	s.mu.Unlock()
	if fault != nil {
		if err := fault(ctx, call); err != nil {
			return err
		}
	}
	s.db.mu.Lock()
	defer s.db.mu.Unlock()
	return do(s.db)
}

// snapshot returns a copy of the database, once the server has done all that it can for now.
func (s *server) snapshot() *database {
	synctest.Wait()
	s.db.mu.Lock()
	defer s.db.mu.Unlock()
	return &database{objects: maps.Clone(s.db.objects), boards: maps.Clone(s.db.boards), metadata: maps.Clone(s.db.metadata), records: slices.Clone(s.db.records)}
}

func (s *server) ranked() (owners []string) {
	for _, r := range s.snapshot().records {
		owners = append(owners, r.owner)
	}
	return owners
}

func (s *server) StorageWrite(ctx context.Context, writes []*runtime.StorageWrite) ([]*api.StorageObjectAck, error) {
	return nil, s.transact(ctx, "StorageWrite", func(db *database) error {
		for _, w := range writes {
			if !json.Valid([]byte(w.Value)) || w.Value[0] != '{' || strings.Contains(w.Value, `\u0000`) || len(w.Key) > 128 || w.UserID == deletedUser {
				return errors.New("that object cannot be stored")
			}
		}
		for _, w := range writes {
			db.objects[idOf(w.Collection, w.UserID, w.Key)] = *w
		}
		return nil
	})
}

func (s *server) StorageRead(ctx context.Context, reads []*runtime.StorageRead) (objects []*api.StorageObject, err error) {
	err = s.transact(ctx, "StorageRead", func(db *database) error {
		for _, r := range reads {
			if w, found := db.objects[idOf(r.Collection, r.UserID, r.Key)]; found {
				objects = append(objects, &api.StorageObject{Key: w.Key, Value: w.Value})
			}
		}
		return nil
	})
	return objects, err
}

func (s *server) StorageList(ctx context.Context, _, user, collection string, limit int, cursor string) (objects []*api.StorageObject, next string, err error) {
	err = s.transact(ctx, "StorageList", func(db *database) error {
		for id, w := range db.objects {
			if id.collection == collection && (user == "" || id.user == user) && id.key > cursor {
				objects = append(objects, &api.StorageObject{Key: w.Key, Value: w.Value})
			}
		}
		return nil
	})
	slices.SortFunc(objects, func(a, b *api.StorageObject) int { return strings.Compare(a.Key, b.Key) })
	if len(objects) > limit {
		return objects[:limit], objects[limit-1].Key, err
	}
	return objects, "", err
}

func (s *server) StorageDelete(ctx context.Context, deletes []*runtime.StorageDelete) error {
	return s.transact(ctx, "StorageDelete", func(db *database) error {
		for _, d := range deletes {
			delete(db.objects, idOf(d.Collection, d.UserID, d.Key))
		}
		return nil
	})
}

func (s *server) UsersGetId(_ context.Context, ids, _ []string) (users []*api.User, _ error) { //nolint:revive // Nakama's name
	for _, id := range ids {
		if id != deletedUser {
			users = append(users, &api.User{Id: id})
		}
	}
	return users, nil
}

func (s *server) LeaderboardCreate(ctx context.Context, id string, authoritative bool, order, operator, reset string, _ map[string]any, _ bool) error {
	return s.transact(ctx, "LeaderboardCreate", func(db *database) error {
		if !authoritative || order != "desc" || operator != "best" || reset != "" {
			return errors.New("that is another kind of leaderboard")
		}
		if db.boards[id].IsZero() {
			db.boards[id] = time.Now()
		}
		return nil
	})
}

func (s *server) LeaderboardRecordWrite(ctx context.Context, id, owner, name string, score, subscore int64, metadata map[string]any, _ *int) (*api.LeaderboardRecord, error) {
	return nil, s.transact(ctx, "LeaderboardRecordWrite "+owner, func(db *database) error {
		if db.boards[id].IsZero() {
			return runtime.ErrLeaderboardNotFound
		}
		db.records = append(db.records, record{id, owner, name, score, subscore})
		if metadata != nil {
			db.metadata[[2]string{id, owner}] = string(must(json.Marshal(metadata)))
		}
		return nil
	})
}

// page has a cursor that is an offset, as Nakama's listing of leaderboards does.
func page[T any](all []T, limit int, cursor string) (items []T, next string) {
	start, _ := strconv.Atoi(cursor)
	items = all[min(start, len(all)):]
	if len(items) > limit {
		return items[:limit], strconv.Itoa(start + limit)
	}
	return items, ""
}

func (s *server) LeaderboardList(limit int, cursor string) (*api.LeaderboardList, error) {
	list := new(api.LeaderboardList)
	return list, s.transact(context.Background(), "LeaderboardList", func(db *database) error {
		if limit > 100 {
			return errors.New("the limit is too high")
		}
		var ids []string
		ids, list.Cursor = page(slices.Sorted(maps.Keys(db.boards)), limit, cursor)
		for _, id := range ids {
			list.Leaderboards = append(list.Leaderboards, &api.Leaderboard{Id: id, CreateTime: timestamppb.New(db.boards[id])})
		}
		return nil
	})
}

func (s *server) LeaderboardRecordsList(ctx context.Context, id string, _ []string, limit int, cursor string, _ int64) (records, _ []*api.LeaderboardRecord, next, _ string, err error) {
	err = s.transact(ctx, "LeaderboardRecordsList", func(db *database) error {
		for _, r := range db.records {
			if r.board == id {
				records = append(records, &api.LeaderboardRecord{OwnerId: r.owner, Username: wrapperspb.String(r.name), Score: r.score, Subscore: r.subscore, Metadata: db.metadata[[2]string{r.board, r.owner}]})
			}
		}
		return nil
	})
	records, next = page(records, limit, cursor)
	return records, nil, next, "", err
}

func (s *server) LeaderboardDelete(ctx context.Context, id string) error {
	return s.transact(ctx, "LeaderboardDelete", func(db *database) error {
		delete(db.boards, id)
		db.records = slices.DeleteFunc(db.records, func(r record) bool { return r.board == id })
		return nil
	})
}
