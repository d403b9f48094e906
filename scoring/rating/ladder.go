package rating

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/names"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/internal/boardkey"
	"github.com/racekit-go/racekit/sim"
)

// A Store is a store of boards that can change several entries at once. storetest.RunRatings checks an implementation.
type Store interface {
	scoring.KeyedStore
	// UpdateAll changes the entry of players[i] on the board keys[i], for every i or for none, as if no other write ran
	// meanwhile. No pair comes twice. It gives edit a Change for each pair, with the present Entry and Replay, which are
	// zero if there is no entry. Unless edit returns an error, UpdateAll then makes those whose Write has been set.
	// It may call edit more than once, with a new slice each time.
	UpdateAll(ctx context.Context, keys, players []string, edit func([]scoring.Change) error) error
}

// A Ladder keeps the ratings of one mode in a Store. It holds no state, so any number of goroutines and hosts may share one.
//
// It writes these boards, which [scoring.Boards] reads. A player's entry has the [Rating.Points] after the latest match.
//
//	KEY              every player who has been rated
//	KEY/season/NAME  those rated in a season, as they stood after their last match of it
//	KEY/matches      the id of each match that has been recorded, the earliest first
type Ladder struct {
	Store Store
	// Key is that of the ladder's board, such as "rating/rally". Use no key under it for anything else.
	Key string
	// System is nil for [Default].
	System System
	// Season names the season that a time, in UTC, is in. It is nil for no seasons, and returns "" between them.
	Season func(time.Time) string
}

func (l Ladder) system() System {
	if l.System == nil {
		return Default()
	}
	return l.System
}

func (l Ladder) matchesKey() string { return l.Key + "/matches" }

func (l Ladder) validate() error {
	return check.First("rating: Ladder", check.That(l.Store != nil, "Store is nil"), boardkey.Check(l.Key), boardkey.Check(l.matchesKey()))
}

// boardsAt returns the keys of the boards that a match goes on, the ladder's own first.
func (l Ladder) boardsAt(at time.Time) (_ []string, err error) {
	defer check.Contain(&err)
	var season string
	if l.Season != nil {
		season = l.Season(at.UTC())
	}
	if season == "" {
		return []string{l.Key}, nil
	}
	key := l.Key + "/season/" + season
	return []string{l.Key, key}, check.First("rating: Season", boardkey.Check(key))
}

// Record rates a match as [Rate] does, and stores all its changes together. If a match with that ID has already been
// recorded, it changes nothing, and returns what it did the first time. So after any failure of the store, call it again.
func (l Ladder) Record(ctx context.Context, match Match) ([]Change, error) {
	players, err := match.players()
	if err := cmp.Or(l.validate(), err, check.First("rating: Match", check.Range("the length of ID", len(match.ID), 1, scoring.MaxPlayerBytes))); err != nil {
		return nil, err
	}
	match.Names, err = cleanNames(match.Names, players)
	if err != nil {
		return nil, err
	}
	boards, err := l.boardsAt(match.At)
	if err != nil {
		return nil, err
	}

	keys, ids := []string{l.matchesKey()}, []string{match.ID}
	for _, key := range boards {
		keys = append(keys, slices.Repeat([]string{key}, len(players))...)
		ids = append(ids, players...)
	}
	var changes []Change
	err = l.Store.UpdateAll(ctx, keys, ids, func(rows []scoring.Change) (err error) {
		receipt := &rows[0]
		if receipt.Entry.Player != "" {
			changes, err = openChanges(receipt.Replay)
			return check.First("it has been recorded, but its changes cannot be read", err)
		}
		changes, err = l.apply(match, players, rows[1:])
		if err != nil {
			return err
		}
		receipt.Write = true
		receipt.Entry = scoring.Entry{Player: match.ID, At: time.UnixMilli(match.At.UnixMilli()).UTC()}
		receipt.Replay, err = sealChanges(changes)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("rating: match %q: %w", match.ID, err)
	}
	return changes, nil
}

func cleanNames(given map[string]string, players []string) (map[string]string, error) {
	clean := map[string]string{}
	for _, player := range players {
		if given[player] == "" {
			continue
		}
		name, err := names.Clean(given[player])
		if err != nil {
			return nil, fmt.Errorf("rating: %.40q: %w", player, err)
		}
		clean[player] = name
	}
	return clean, nil
}

// apply rates a match, and edits the rows: one for each player on the ladder's board, and then again on any season's.
func (l Ladder) apply(match Match, players []string, rows []scoring.Change) ([]Change, error) {
	ratings := make(map[string]Rating, len(players))
	for i, player := range players {
		r, err := l.ratingOf(rows[i].Entry, rows[i].Replay)
		if err != nil {
			return nil, fmt.Errorf("%.40q: %w", player, err)
		}
		ratings[player] = r
	}
	changes, err := match.rate(l.system(), players, ratings)
	if err != nil {
		return nil, err
	}
	for i, c := range changes {
		if c.After.Races == c.Before.Races {
			continue
		}
		entry := scoring.Entry{Player: c.Player, Name: cmp.Or(match.Names[c.Player], rows[i].Entry.Name), Points: c.After.Points(), At: c.After.At}
		data, err := sealRating(c.After)
		if err != nil {
			return nil, err
		}
		for row := i; row < len(rows); row += len(players) {
			rows[row] = scoring.Change{Write: true, Entry: entry, Replay: data}
		}
	}
	return changes, nil
}

// ratingOf reads what a board has for a player. An entry with nothing stored beside it was put
// there by the studio, or lost the rest to damage, and is a newcomer's whose Value is its points.
func (l Ladder) ratingOf(entry scoring.Entry, data []byte) (r Rating, err error) {
	defer check.Contain(&err)
	if len(data) > 0 {
		return openRating(data)
	}
	if entry.Player != "" {
		r = current(l.system(), Rating{}, entry.At)
		r.Value = sim.Clamp(float64(entry.Points), -maxValue, maxValue)
	}
	return r, nil
}

// Rating returns a player's as it stands at a time. It is a newcomer's if the player has never been rated.
func (l Ladder) Rating(ctx context.Context, player string, now time.Time) (_ Rating, err error) {
	defer check.Contain(&err)
	if err := cmp.Or(l.validate(), check.First("rating", check.Range("the length of the player's id", len(player), 1, scoring.MaxPlayerBytes))); err != nil {
		return Rating{}, err
	}
	entry, data, err := l.load(ctx, player)
	if err != nil {
		return Rating{}, err
	}
	r, err := l.ratingOf(entry, data)
	if err != nil {
		return Rating{}, fmt.Errorf("rating: %.40q: %w", player, err)
	}
	return current(l.system(), r, now), nil
}

// load returns a player's stored rating, or else any entry. It takes no lock, and nearly always reads once.
func (l Ladder) load(ctx context.Context, player string) (entry scoring.Entry, data []byte, err error) {
	data, err = l.Store.Replay(ctx, l.Key, player)
	if err != nil || len(data) > 0 {
		return entry, data, err
	}
	found, err := l.Store.Find(ctx, l.Key, []string{player})
	if err != nil || len(found) == 0 {
		return entry, nil, err
	}
	data, err = l.Store.Replay(ctx, l.Key, player) // in case the entry is from a first match, recorded just now
	return found[0].Entry, data, err
}
