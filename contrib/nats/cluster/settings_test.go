package cluster

import (
	"fmt"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/contrib/nats/internal/embedded"
)

func TestOurSettingsAddToTheOperatorsInEitherOrder(t *testing.T) {
	const ours = "include nats.conf\n"
	for _, name := range []string{"jetstream", "JetStream"} {
		theirs := name + " { store_dir: /var/lib/nats, max_file_store: 1GB }\n"
		for _, text := range []string{ours + theirs, theirs + ours} {
			o := readSettings(t, text)
			assert.Equal(t, "/var/lib/nats", o.StoreDir, text)
			assert.EqualValues(t, 1<<30, o.JetStreamMaxStore, text)
			assert.True(t, o.JetStream && o.SyncAlways, text)
			assert.EqualValues(t, 8<<20, o.MaxPayload, text)
		}
	}
	o := embedded.Plan{Ports: []int{0}}.Options(0)
	assert.True(t, o.SyncAlways && o.MaxPayload == 8<<20, "the embedded servers have them too")
}

// showing is the accounts of docs/cluster.md, which let hosts see the servers' settings.
const showing = `
system_account: SYS
accounts {
  SYS  { exports: [{service: "$SYS.REQ.SERVER.PING.JSZ", response_type: stream, accounts: [GAME]}] }
  GAME { imports: [{service: {account: SYS, subject: "$SYS.REQ.SERVER.PING.JSZ"}}], jetstream: enabled, users: [{user: host}] }
}
no_auth_user: host
`

func TestUnsafeSettingsAreNamedAtTheStart(t *testing.T) {
	r := newRig(t, showing)
	must(r.js.CreateStream(t.Context(), jetstream.StreamConfig{
		Name: "racekit_boards", Subjects: []string{"racekit.boards.>"}, Storage: jetstream.MemoryStorage, MaxAge: time.Hour, MaxBytes: 1 << 20,
	}))
	must(r.js.CreateStream(t.Context(), jetstream.StreamConfig{
		Name: "racekit_checkpoints", Subjects: []string{"racekit.checkpoints.>"}, PersistMode: jetstream.AsyncPersistMode,
	}))
	p := r.open(nats.MaxReconnects(60))
	for _, setting := range []string{
		"nats.MaxReconnects", "sync_interval", "storage", "max_age", "max_bytes", "max_msgs_per_subject", "persist_mode", "allow_msg_ttl",
	} {
		p.awaitLog("setting=" + setting + " ")
	}
}

func TestOurSettingsDrawNoWarning(t *testing.T) {
	p := newRig(t, "include nats.conf").open()
	p.awaitLog("does not show its sync_interval and store_dir")
	assert.NotContains(t, p.log.String(), "unsafe")
}

func TestAServerThatShowsItsSettingsIsJudgedByThem(t *testing.T) {
	r := newRig(t, "include nats.conf"+showing)
	reports, _ := askServers(t.Context(), r.js.Conn())
	require.Len(t, reports, 1)
	for folder, want := range map[string]string{
		"/var/lib/nats/jetstream": "", "/tmpfiles/jetstream": "", `D:\nats\jetstream`: "",
		"/tmp/nats/jetstream": "store_dir", "/var/folders/x/T/nats/jetstream": "store_dir", `C:\Windows\TEMP\nats\jetstream`: "store_dir",
	} {
		reports[0].Data.Config.StoreDir = folder
		got := ""
		for _, risk := range unsafeInServer(reports[0]) {
			if risk.unsafe {
				got += risk.setting
			}
		}
		assert.Equal(t, want, got, folder)
	}
}

// A direct get is answered by any copy of a stream, however far behind.
func TestRowsComeFromTheLeaderThoughAStreamAllowsDirectGets(t *testing.T) {
	r := newRig(t, "")
	must(r.js.CreateStream(t.Context(), jetstream.StreamConfig{Name: "racekit_boards", Subjects: []string{"racekit.boards.>"}, MaxMsgsPerSubject: 1, AllowDirect: true}))
	direct := must(r.js.Conn().SubscribeSync("$JS.API.DIRECT.GET.>"))
	require.NoError(t, r.js.Conn().Flush())
	p := r.open()
	for i := range 2 {
		p.record(fmt.Sprint(i), 1)
		assert.Len(t, must(p.board.Days(t.Context())), 1)
	}
	require.NoError(t, r.js.Conn().Flush())
	count, _, _ := direct.Pending()
	assert.Zero(t, count)
}
