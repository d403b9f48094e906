package cluster

import (
	"context"
	"encoding/hex"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/sim"
)

// drafter owns the room "r", which has been saved once, and stands in for its host.
type drafter struct {
	*peer
	bundler bundler
	state   string // the room's checkpoint, or none while it is busy
	taken   bool
}

func (r *rig) drafter() *drafter {
	d := &drafter{peer: r.open()}
	d.bundler = bundler{node: d.Node, slot: slotOf("r"), offer: func(_ context.Context, id string, take func([]byte) bool) error {
		if id != "r" {
			take([]byte("of another room"))
		} else if d.state == "" {
			return wire.ErrUnavailable
		} else {
			d.taken = take([]byte(d.state))
		}
		return nil
	}}
	for i := range 30 {
		require.NoError(r, claiming{checkpoints{d.Node}}.Save(r.Context(), fmt.Sprint(i), []byte("another")))
	}
	require.NoError(r, router{d.Node}.Claim(r.Context(), host.Summary{ID: "r"}))
	d.save("row")
	return d
}

func (d *drafter) save(state string) {
	require.NoError(d.rig, checkpoints{d.Node}.Save(d.rig.Context(), "r", []byte(state)))
}

func (d *drafter) draft(state string) (taken bool) {
	d.state, d.taken = state, false
	require.NoError(d.rig, d.bundler.write(d.rig.Context()))
	return d.taken
}

// inherit takes the room "r" over on a new node, and returns its checkpoints.
func (r *rig) inherit() (all []string) {
	p := r.open()
	must(checkpoints{p.Node}.fence(r.Context(), takeOver(r.T, p.Node)))
	for _, data := range p.checkpoints("r") {
		all = append(all, string(data))
	}
	return all
}

func TestARoomGoesOnFromItsLatestDraftAndNotFromOneThatItsOldOwnerWritesLater(t *testing.T) {
	r := newRig(t, "")
	d := r.drafter()
	d.directory.close() // so that it never hears that it has lost the room
	require.True(t, d.draft("first"))
	require.True(t, d.draft("second"))
	assert.Equal(t, []string{"second", "row"}, r.inherit())
	require.True(t, d.draft("stale"))
	assert.Equal(t, []string{"second", "row"}, r.inherit())
	assert.Len(t, must(checkpoints{d.Node}.Keys(t.Context())), 31)
	assert.NotContains(t, d.log.String(), "damaged")
}

func TestARowOutdatesTheDraftBeforeIt(t *testing.T) {
	r := newRig(t, "")
	d := r.drafter()
	require.True(t, d.draft("draft"))
	d.save("event")
	d.draft("")
	assert.Equal(t, []string{"event", "row"}, r.inherit())
}

func TestABusyRoomKeepsItsLastDraft(t *testing.T) {
	r := newRig(t, "")
	d := r.drafter()
	require.True(t, d.draft("draft"))
	d.draft("")
	d.draft("")
	assert.Equal(t, []string{"draft", "row"}, r.inherit())
}

func TestADamagedBundleCostsOnlyItsDrafts(t *testing.T) {
	r := newRig(t, "")
	d := r.drafter()
	require.True(t, d.draft("draft"))
	must(r.js.Publish(t.Context(), "racekit.checkpoints."+d.bundleKey(slotOf("r")), []byte{bundleVersion, 9, 9}))
	assert.Equal(t, []string{"row"}, r.inherit())
}

func TestTheHostSavesWhatCannotBeBundled(t *testing.T) {
	r, ctx := newRig(t, ""), t.Context()
	d := r.drafter()
	assert.False(t, d.draft(strings.Repeat("x", largestDraft+1)), "it is too large")

	config := r.stream("checkpoints").CachedInfo().Config
	config.MaxMsgSize = 1
	must(r.js.UpdateStream(ctx, config))
	require.Error(t, d.bundler.write(ctx))
	assert.False(t, d.draft("draft"), "NATS refused the last bundle")

	require.NoError(t, r.js.DeleteStream(ctx, config.Name))
	d.awaitLog("NATS has lost rows")
	assert.False(t, d.draft("draft"), "there is no row for it to follow")
	d.save("row")
	require.True(t, d.draft("draft"))
}

func TestARaceThatHasOnlyBeenBundledGoesOnFromThere(t *testing.T) {
	r := newRig(t, "")
	rare := func(c *host.Config) { c.CheckpointInterval = time.Hour }
	a, b := r.start(rare), r.start(rare)
	ann, room := a.openRoom()
	require.NoError(t, ann.Command(wire.Command{Kind: wire.CommandStart}))
	var row, drafted []byte
	r.await("a draft", func() bool {
		latest, _ := b.saves.latest(t.Context(), escape(room.ID))
		row = latest.data
		drafted, _ = b.draftAfter(t.Context(), latest)
		return drafted != nil
	})
	assert.NotEqual(t, row, drafted)
	assert.Equal(t, room.ID, must(rallyLobby().Restore(drafted)).ID())
	a.cable.cut(true)
	b.awaitLog("phase=playing")
}

func TestAStoredBundleStillOpens(t *testing.T) {
	stored := "\x01\x0e\x34" + "\x00\x00\x00\x00\x00\x00\x01\x02" + "\x00\x00\x00\x02" + "hi"
	assert.Equal(t, []draft{{258, []byte("hi")}}, must(unpackBundle([]byte(stored))))
}

func FuzzBundle(f *testing.F) {
	earlier := []byte("the row that the drafts follow")
	f.Add(packBundle([]draft{{1, delta(earlier, []byte("a draft of the row that the drafts follow"))}}))
	f.Add(packBundle([]draft{{1, []byte("one")}, {1 << 40, []byte(strings.Repeat("two", 99))}}))
	f.Add([]byte{bundleVersion, 0xff, 0xff, 0xff, 0xff, 7})
	f.Add([]byte{bundleVersion, 1, 0, 0})
	f.Fuzz(func(t *testing.T, packed []byte) {
		drafts, err := unpackBundle(packed)
		if err != nil {
			require.ErrorIs(t, err, sim.ErrCorrupt)
			return
		}
		require.Equal(t, drafts, must(unpackBundle(packBundle(drafts))))
		for _, d := range drafts {
			if _, err := applyDelta(earlier, d.data); err != nil {
				require.ErrorIs(t, err, sim.ErrCorrupt)
			}
		}
	})
}

// firstBundle is one that version 1 wrote. It never changes: a new version adds another.
const firstBundle = "0134cc0000000000000007000000154615002c010034616e642061206c6170206d6f7265000000000000000900000007051073686f7274"

func TestABundleOfVersionOneOpensWhole(t *testing.T) {
	drafts, row := must(unpackBundle(must(hex.DecodeString(firstBundle)))), strings.Repeat("a room's row; ", 4)
	require.Len(t, drafts, 2)
	assert.Equal(t, []any{uint64(7), row + "and a lap more"}, []any{drafts[0].follows, string(must(applyDelta([]byte(row), drafts[0].data)))})
	assert.Equal(t, []any{uint64(9), "short"}, []any{drafts[1].follows, string(must(applyDelta(nil, drafts[1].data)))})
}
