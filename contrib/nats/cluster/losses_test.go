package cluster

import (
	"errors"
	"os"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/netplay/client"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/resume"
	"github.com/racekit-go/racekit/sim"
)

// closeRoom has a room's only player leave, and waits until NATS has no trace of it.
func (r *rig) closeRoom(c *client.Client, room host.Summary) {
	require.NoError(r, c.Command(wire.Command{Kind: wire.CommandLeave}))
	r.awaitExpiry(room.ID)
}

func (r *rig) awaitExpiry(id string) {
	r.await("the tombstones to expire", func() bool {
		_, leased := r.stream("directory").GetLastMsgForSubject(r.Context(), "racekit.directory."+roomKey+id)
		_, saved := r.stream("checkpoints").GetLastMsgForSubject(r.Context(), "racekit.checkpoints."+escape(id))
		return errors.Is(leased, jetstream.ErrMsgNotFound) && errors.Is(saved, jetstream.ErrMsgNotFound)
	})
}

func TestAHostThatIsCutOffForLongerThanTheTombstonesCatchesUp(t *testing.T) {
	r := newRig(t, "")
	r.tombstones = 2 * time.Second
	a, b := r.start(), r.start()
	ann, ended := a.openRoom()
	b.awaitListing(ended.Code)

	b.cable.cut(true)
	r.closeRoom(ann, ended)
	_, err := router{b.Node}.Listed(t.Context())
	assert.ErrorIs(t, err, wire.ErrUnavailable, "it lists nothing that it cannot vouch for")
	_, opened := a.openRoom()
	b.cable.cut(false)
	b.awaitListing(opened.Code)
}

func TestAHostThatIsCutOffSendsNobodyToAQuickRoomThatItRemembers(t *testing.T) {
	r := newRig(t, "")
	a, b := r.start(), r.start()
	require.NoError(t, router{a.Node}.Claim(t.Context(), host.Summary{ID: "r", Mode: "rally", Gathering: true}))
	quick := func() string {
		return must(router{b.Node}.Route(t.Context(), wire.Join{Way: wire.JoinQuick, Mode: "rally"}, ""))
	}
	r.await("the room to be heard of", func() bool { return quick() == a.config.URL })
	b.cable.cut(true)
	r.await("the room to be distrusted", func() bool { return quick() == "" })
}

func TestAnOldOwnerCannotBringBackARoomWhoseTombstonesHaveExpired(t *testing.T) {
	r := newRig(t, "")
	r.tombstones = time.Second
	a, b := r.open(), r.open()
	require.NoError(t, router{a.Node}.Claim(t.Context(), host.Summary{ID: "r"}))
	require.NoError(t, checkpoints{a.Node}.Save(t.Context(), "r", []byte("1")))
	stale := a.holding("r")
	a.directory.close() // so that it hears of nothing
	must(checkpoints{b.Node}.fence(t.Context(), takeOver(t, b.Node)))
	require.NoError(t, checkpoints{b.Node}.Delete(t.Context(), "r"))
	r.awaitExpiry("r")

	assert.ErrorIs(t, checkpoints{a.Node}.Save(t.Context(), "r", []byte("2")), resume.ErrNotOwner)
	a.held["r"] = stale
	assert.ErrorIs(t, a.release(t.Context(), stale), resume.ErrNotOwner)
}

func TestHostsCarryOnWhenNATSLosesItsStreams(t *testing.T) {
	t.Parallel()
	for name, lose := range map[string]func(*rig, jetstream.Stream) error{
		"deleted": func(r *rig, s jetstream.Stream) error {
			return r.js.DeleteStream(r.Context(), s.CachedInfo().Config.Name)
		},
		"made again": func(r *rig, s jetstream.Stream) error {
			err := r.js.DeleteStream(r.Context(), s.CachedInfo().Config.Name)
			must(r.js.CreateStream(r.Context(), s.CachedInfo().Config))
			return err
		},
		"purged": func(r *rig, s jetstream.Stream) error { return s.Purge(r.Context()) },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, "")
			a, b := r.start(), r.start()
			ann, room := a.openRoom()
			ghost := host.Summary{ID: "ghost", Code: "222222", Listing: wire.Listing{People: 1}} // listed, but not running
			require.NoError(t, router{a.Node}.Claim(t.Context(), ghost))
			b.awaitListing(ghost.Code, room.Code)
			a.record("Old", 5)
			b.awaitBoard("Old")

			for _, stream := range []string{"directory", "checkpoints", "boards"} {
				require.NoError(t, lose(r, r.stream(stream)))
			}
			b.awaitBoard()
			b.awaitListing(room.Code)
			b.awaitRoute(room, a)
			b.awaitLog("NATS has lost rows")
			a.record("New", 1)
			b.awaitBoard("New")
			assert.Equal(t, []sim.Day{today}, must(b.board.Days(t.Context())))

			require.NoError(t, ann.Command(wire.Command{Kind: wire.CommandStart}))
			r.await("the room to be saved again", func() bool { return len(b.checkpoints(room.ID)) > 0 })
			assert.NotContains(t, a.log.String(), "room lost")
			a.cable.cut(true)
			r.await("a failover", func() bool { return len(b.host.Rooms()) == 1 })
		})
	}
}

func TestHostsCarryOnWhenNATSGoesBackToABackup(t *testing.T) {
	r := newRig(t, "")
	a, b := r.start(), r.start()
	a.record("Kept", 1)
	r.stopServer()
	backup := t.TempDir()
	require.NoError(t, os.CopyFS(backup, os.DirFS(r.options.StoreDir)))
	r.startServer()
	a.awaitNATS()

	_, room := a.openRoom()
	b.awaitListing(room.Code)
	a.record("Lost", 2)
	b.awaitBoard("Lost", "Kept")
	r.stopServer()
	require.NoError(t, os.RemoveAll(r.options.StoreDir))
	require.NoError(t, os.CopyFS(r.options.StoreDir, os.DirFS(backup)))
	r.startServer()

	b.awaitBoard("Kept")
	b.awaitLog("it went back to an earlier state")
	b.awaitRoute(room, a)
	a.awaitNATS()
	a.record("New", 3)
	b.awaitBoard("New", "Kept")
}

func TestADamagedRowIsReportedAndReplaced(t *testing.T) {
	t.Parallel()
	for _, damage := range []string{`{"version":1,"val`, `{"versiom":1}`} {
		t.Run(damage, func(t *testing.T) {
			r := newRig(t, "")
			a, b := r.start(), r.start()
			spoil := func(key string) { must(r.js.Publish(t.Context(), "racekit."+key, []byte(damage))) }

			a.record("Ann", 3)
			a.record("Bob", 2)
			entry := idOf(todaysKey).entry("Ann")
			spoil("boards." + entry)
			b.awaitBoard("Bob")
			b.awaitLog(entry)
			b.record("Ann", 1)
			b.awaitBoard("Bob", "Ann")

			_, room := a.openRoom()
			b.awaitRoute(room, a)
			for _, key := range []string{codeKey + escape(room.Code), roomKey + room.ID} {
				spoil("directory." + key)
				b.awaitLog(key)
				b.awaitRoute(room, a)
			}

			a.cable.cut(true)
			spoil("directory." + roomKey + room.ID)
			r.await("a failover", func() bool { return len(b.host.Rooms()) == 1 })
		})
	}
}

func TestAnEntryOfALaterReleaseIsNotReplaced(t *testing.T) {
	r := newRig(t, "")
	p := r.open()
	must(r.js.Publish(t.Context(), "racekit.boards."+idOf(todaysKey).entry("Ann"), []byte(`{"version":2,"value":[]}`)))
	assert.ErrorIs(t, p.board.SetName(t.Context(), today, "Ann", "Ann"), sim.ErrVersion)
}

func TestALeaderThatIsBehindItsCopiesHasLostNothing(t *testing.T) {
	state := func(last uint64, leaderSince int64) *jetstream.StreamInfo {
		leader := &jetstream.ClusterInfo{LeaderSince: new(time.Unix(leaderSince, 0)), Replicas: make([]*jetstream.PeerInfo, 2)}
		return &jetstream.StreamInfo{State: jetstream.StreamState{LastSeq: last}, Cluster: leader}
	}
	var e era
	e.reign.Store(reignOf(state(0, 100)))
	assert.False(t, e.wentBack(state(8, 100), 9))
	assert.False(t, e.wentBack(state(9, 200), 9))
	assert.True(t, e.wentBack(state(8, 200), 9))
	assert.True(t, new(era).wentBack(&jetstream.StreamInfo{}, 9))
}
