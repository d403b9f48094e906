//go:build unix && storm

package cluster

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

// audit follows what NATS has accepted from the hosts.
type audit struct {
	*testing.T
	node *Node

	mu       sync.Mutex
	urls     map[string]string   // by host
	leases   map[string]lease    // by room
	writers  map[string]writer   // by room: of its latest row
	saved    map[string][]string // by player: the rooms in whose rows they have been
	moves    int
	rows     int
	bundles  int
	breaches []string
}

type writer struct {
	epoch uint64
	host  string
}

func newAudit(t *testing.T, n *Node) *audit {
	a := &audit{T: t, node: n, urls: map[string]string{}, leases: map[string]lease{}, writers: map[string]writer{}, saved: map[string][]string{}}
	fromTheStart := func(*era) uint64 { return 0 }
	n.directory.tail(fromTheStart, a.takeDirectory)
	n.saves.tail(fromTheStart, a.takeCheckpoint)
	return a
}

func (a *audit) takeDirectory(r row) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if id, found := strings.CutPrefix(r.key, hostKey); found {
		a.urls[id] = must(decode[heartbeat](r)).URL
	}
	id, found := strings.CutPrefix(r.key, roomKey)
	if !found {
		return
	}
	old, l := a.leases[id], must(decode[lease](r))
	if l.Epoch < old.Epoch || l.Epoch == old.Epoch && l.Host != "" && l.Host != old.Host || old.Ended && !l.Ended {
		a.breaches = append(a.breaches, fmt.Sprintf("room %s: the lease %+v followed %+v", id, l, old))
	}
	if l.Epoch > max(old.Epoch, 1) {
		a.moves++
	}
	a.leases[id] = l
}

var botID = regexp.MustCompile(`bot-\d+-\d+;`)

func (a *audit) takeCheckpoint(r row) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if strings.HasPrefix(r.key, bundleKey) {
		a.bundles++
		return
	}
	id := must(unescape(r.key))
	old, w := a.writers[id], writer{number(r, epochHeader), r.header.Get(bundleHeader)}
	if w.epoch < old.epoch || w.epoch == old.epoch && w != old {
		a.breaches = append(a.breaches, fmt.Sprintf("room %s: %+v saved after %+v", id, w, old))
	}
	a.writers[id] = w
	a.rows++
	for _, player := range botID.FindAll(r.data, -1) {
		if rooms := a.saved[string(player)]; !slices.Contains(rooms, id) {
			a.saved[string(player)] = append(rooms, id)
		}
	}
}

// owners returns the URL of each live room's host, or "nobody".
func (a *audit) owners() map[string]string {
	a.mu.Lock()
	defer a.mu.Unlock()
	owners := map[string]string{}
	for id, l := range a.leases {
		if l.exists() {
			owners[id] = cmp.Or(a.urls[l.Host], "nobody")
		}
	}
	return owners
}

func (a *audit) moveCount() int {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.moves
}

func (a *audit) rowCount() int {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.rows
}

func (a *audit) roomsOf(player string) []string {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.saved[player]
}

func (a *audit) check() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.Logf("%d rooms moved %d times, and were saved in %d rows and %d bundles", len(a.leases), a.moves, a.rows, a.bundles)
	assert.Empty(a, a.breaches, "a room has one owner at a time")
	assert.Positive(a, a.moves)
	assert.Positive(a, a.bundles)
}

// readDeliveries returns what the hooks kept in a file, by key, and how many came again. Each must come the same every time.
func readDeliveries[T any](t *testing.T, file string, key func(T) string) (all map[string]T, repeats int) {
	data, err := os.ReadFile(file)
	require.NoError(t, err)
	all = map[string]T{}
	for line := range bytes.Lines(data) {
		var delivery T
		require.NoError(t, json.Unmarshal(line, &delivery))
		if first, found := all[key(delivery)]; found {
			assert.Equal(t, first, delivery)
			repeats++
		}
		all[key(delivery)] = delivery
	}
	return all, repeats
}

func (s *storm) checkDeliveries(visits []*visit) {
	results, repeats := readDeliveries(s.T, filepath.Join(s.folder, "results"), func(r lobby.Result) string { return r.Room })
	pieces, _ := readDeliveries(s.T, filepath.Join(s.folder, "pieces"), lobby.Piece.Key)
	endings := map[ending]int{}
	for _, v := range visits {
		endings[v.ending]++
		if v.ending == ranked || v.ending == unearned {
			assert.Contains(s, results, v.room, "the room reached no hook")
		}
		switch v.ending {
		case ranked:
			s.checkBoard(v.mode, must(sim.ParseDay(v.day)), v.player, v.line.Points, v.line.Time)
		case unseated:
			assert.NotContains(s, s.audit.roomsOf(v.player), v.room, "%s lost a seat in room %s, which had been saved", v.player, v.room)
		case stuck:
			s.Errorf("%s never saw the result of room %s", v.player, v.room)
		}
	}
	recordings := 0
	for _, result := range results {
		for _, score := range result.Scores {
			if player := result.Players[score.Seat].ID; player != "" && score.Earned {
				s.checkBoard(result.Mode, result.Day, player, score.Points, score.Time.Milliseconds())
			}
		}
		if result.Mode == "recorded" {
			for number := range result.Races {
				s.checkRecording(pieces, lobby.Piece{Match: result.Match, Race: number + 1})
				recordings++
			}
		}
	}
	s.Logf("players' sets ended %v", endings)
	s.Logf("the hooks got %d results (%d again), and %d recordings in %d pieces", len(results), repeats, recordings, len(pieces))
	assert.Positive(s, endings[ranked])
	assert.Positive(s, recordings)
}

func (s *storm) checkBoard(mode string, day sim.Day, player string, points int, milliseconds int64) {
	entry, err := must(scoring.NewDailyBoard(s.audit.node.Keyed(), mode)).Rank(s.Context(), day, player)
	if !assert.NoError(s, err, player) {
		return
	}
	// A player who never heard the answer to a join asks again, and so may have two sets. The board keeps the better.
	better := cmp.Or(cmp.Compare(entry.Points, points), cmp.Compare(milliseconds, entry.Time.Milliseconds()))
	assert.True(s, better == 0 || better > 0 && len(s.audit.roomsOf(player)) > 1, "%+v is not %d points in %d ms", entry, points, milliseconds)
}

// checkRecording plays a race through from its pieces, given the first.
func (s *storm) checkRecording(pieces map[string]lobby.Piece, at lobby.Piece) {
	var all [][]byte
	for last := false; !last; {
		piece, found := pieces[at.Key()]
		if !assert.True(s, found, "piece %s reached no hook", at.Key()) {
			return
		}
		all, last = append(all, piece.Data), piece.Last
		at.Number++
	}
	replay, err := race.OpenPieces(len(all), func(number int) ([]byte, error) { return all[number], nil })
	if assert.NoError(s, err, at.Match) {
		assert.NoError(s, replay.Verify(nil), at.Match)
	}
}
