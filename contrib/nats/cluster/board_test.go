package cluster

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

var todaysKey = "rally/" + sim.Day(today).String()

func (p *peer) keyed() *scoring.Boards { return must(scoring.NewBoards(p.Keyed())) }

func (r *rig) boardRows(prefix string) map[string]uint64 {
	return must(r.stream("boards").Info(r.Context(), jetstream.WithSubjectFilter("racekit.boards."+prefix+">"))).State.Subjects
}

// Each file has the subjects and the data that a release left in its stream, and is named for that release's commit.
func TestTheBoardsOfEarlierReleasesOpenWhole(t *testing.T) {
	at := time.UnixMilli(1798156800000).UTC()
	want := map[string][]scoring.Entry{
		"gt/3.*/2026-12-25": {{Day: 20812, Player: "cy", Points: -1, Time: time.Minute, At: at}},
		"rally/2026-12-24":  {{Day: 20811, Player: "ann", Points: 3, Time: time.Second, At: at}},
		"rally/2026-12-25": {
			{Day: 20812, Player: "ann", Name: "Zoë", Points: 26, Time: 95 * time.Second, At: at},
			{Day: 20812, Player: "bo.\xff", Name: "Bo", Points: 22, Time: 90 * time.Second, At: at},
		},
	}
	files := must(filepath.Glob("testdata/boards-*.txt"))
	require.Len(t, files, 2)
	for _, file := range files {
		t.Run(file, func(t *testing.T) {
			r, ctx := newRig(t, ""), t.Context()
			p := r.open()
			for text := range strings.Lines(string(must(os.ReadFile(file)))) {
				if subject, data, _ := strings.Cut(strings.TrimSpace(text), " "); !strings.HasSuffix(subject, anchorKey) {
					must(r.js.Publish(ctx, subject, []byte(data)))
				}
			}
			got := map[string][]scoring.Entry{}
			for _, key := range must(p.Keyed().Keys(ctx, "")) {
				got[key] = must(p.Keyed().Range(ctx, key, 0, 10))
			}
			assert.Equal(t, want, got)
			assert.Equal(t, []sim.Day{20811, 20812}, must(p.board.Days(ctx)))

			// A host of that release can read what this one writes.
			require.NoError(t, p.board.SetName(ctx, 20812, "ann", "Zoë"))
			written := must(p.boards.ledger.latest(ctx, idOf("rally/2026-12-25").entry("ann")))
			assert.Contains(t, string(must(os.ReadFile(file))), fmt.Sprintf("%s %s\n", written.key, written.data))
		})
	}
}

func TestARowThatIsDamagedWhileItsBoardIsFollowedCostsOnlyItself(t *testing.T) {
	r := newRig(t, "")
	p := r.open()
	p.record("Bob", 2)
	for i, damage := range []string{``, `{"version":1}`, `{"version":1,"value":{"time_ns":-5}}`} {
		player := fmt.Sprint("Ann ", i)
		p.record(player, 3)
		p.awaitBoard(player, "Bob")
		entry := idOf(todaysKey).entry(player)
		must(r.js.Publish(t.Context(), "racekit.boards."+entry, []byte(damage)))
		p.awaitBoard("Bob")
		p.awaitLog(entry)
	}
}

func TestOtherHostsSeeRemovalsDropsAndClaims(t *testing.T) {
	r, ctx := newRig(t, ""), t.Context()
	a, b := r.open(), r.open()
	a.record("Ann", 3)
	a.record("Bob", 2)
	b.awaitBoard("Ann", "Bob")
	must(a.keyed().Claim(ctx, todaysKey, "Ann", []uint64{1}))
	assert.Equal(t, []string{"Ann", "Bob"}, must(b.keyed().Claim(ctx, todaysKey, "Bob", []uint64{1, 2})))

	require.NoError(t, a.keyed().Remove(ctx, todaysKey, "Ann"))
	b.awaitBoard("Bob")
	r.open().awaitBoard("Bob")
	require.NoError(t, a.keyed().Drop(ctx, todaysKey))
	assert.Len(t, r.boardRows("entry."), 1, "the drop's own row")
	b.awaitBoard()
	assert.Empty(t, must(b.board.Days(ctx)))
	assert.Equal(t, []string{"Cy"}, must(b.keyed().Claim(ctx, todaysKey, "Cy", []uint64{1})))
	assert.NotContains(t, a.log.String()+b.log.String(), "level=ERROR")
}

func TestAReplayCanExceedMaxPayloadAndLeavesNothingBehind(t *testing.T) {
	r, ctx := newRig(t, ""), t.Context()
	boards, large := r.open().keyed(), bytes.Repeat([]byte("replay"), scoring.MaxReplayBytes/6)
	require.NoError(t, boards.Set(ctx, "k", scoring.Entry{Player: "Ann"}, large))
	assert.True(t, bytes.Equal(large, must(boards.Replay(ctx, "k", "Ann"))))
	require.NoError(t, boards.Set(ctx, "k", scoring.Entry{Player: "Ann"}, []byte("small")))
	pieces := r.boardRows("replay.")
	require.Len(t, pieces, 1)

	for subject := range pieces {
		must(r.js.Publish(ctx, subject, []byte("smell")))
	}
	_, err := boards.Replay(ctx, "k", "Ann")
	assert.ErrorIs(t, err, sim.ErrCorrupt)
	require.NoError(t, boards.Remove(ctx, "k", "Ann"))
	assert.Empty(t, r.boardRows("replay."))
}
