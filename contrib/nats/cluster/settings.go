package cluster

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"regexp"
	"slices"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// risk is a setting of NATS, and what comes of it if it is unsafe.
type risk struct {
	unsafe  bool
	setting string
	value   string
	harm    string
}

func warn(logger *slog.Logger, risks []risk) {
	for _, r := range risks {
		if r.unsafe {
			logger.Warn("unsafe NATS setting", "setting", r.setting, "value", r.value, "harm", r.harm)
		}
	}
}

func unsafeInConnection(conn *nats.Conn) []risk {
	o := conn.Opts
	return []risk{
		{!o.AllowReconnect, "nats.NoReconnect", "true", "the host is cut off for good by any break"},
		{o.AllowReconnect && o.MaxReconnect >= 0, "nats.MaxReconnects", fmt.Sprint(o.MaxReconnect), "the host is cut off for good by a long break; use -1"},
	}
}

func unsafeInStream(got, want jetstream.StreamConfig) []risk {
	const dropped = "rows that are still needed may be dropped"
	return []risk{
		{!slices.Equal(got.Subjects, want.Subjects), "subjects", fmt.Sprint(got.Subjects), "hosts write to " + want.Subjects[0]},
		{got.Storage != jetstream.FileStorage, "storage", got.Storage.String(), "a restart loses everything"},
		{got.PersistMode == jetstream.AsyncPersistMode, "persist_mode", "async", "a crash loses what was acknowledged"},
		{got.Replicas < want.Replicas, "num_replicas", fmt.Sprint(got.Replicas), "fewer servers keep the stream than Config.Replicas asks"},
		{got.Retention != jetstream.LimitsPolicy, "retention", got.Retention.String(), dropped},
		{got.MaxAge > 0 && (want.MaxAge == 0 || got.MaxAge < want.MaxAge), "max_age", got.MaxAge.String(), dropped},
		{got.MaxMsgs > 0 && got.Discard == jetstream.DiscardOld, "max_msgs", fmt.Sprint(got.MaxMsgs), dropped},
		{got.MaxBytes > 0 && got.Discard == jetstream.DiscardOld, "max_bytes", fmt.Sprint(got.MaxBytes), dropped},
		{got.MaxMsgsPerSubject != want.MaxMsgsPerSubject, "max_msgs_per_subject", fmt.Sprint(got.MaxMsgsPerSubject), fmt.Sprint("hosts count on ", want.MaxMsgsPerSubject)},
		{got.DiscardNewPerSubject, "discard_new_per_subject", "true", "no row can be replaced"},
		{got.NoAck, "no_ack", "true", "no write is confirmed"},
		{want.AllowMsgTTL && !got.AllowMsgTTL, "allow_msg_ttl", "false", "rows that should expire are refused, or kept for ever before NATS 2.11"},
		{want.AllowRollup && !got.AllowRollup, "allow_rollup_hdrs", "false", "no new room can be saved"},
	}
}

// serversSubject asks every server for its JetStream settings. Only the system account is answered, unless it exports this.
const serversSubject = "$SYS.REQ.SERVER.PING.JSZ"

// serverReport is what matters in an answer on serversSubject.
type serverReport struct {
	Server struct{ Name string }
	Data   struct {
		Config struct {
			StoreDir   string `json:"store_dir"`
			SyncAlways bool   `json:"sync_always"`
		}
	}
}

var temporaryFolder = regexp.MustCompile(`^(/private)?(/tmp|/var/tmp|/var/folders|/dev/shm)/|(?i)\\te?mp\\`)

func unsafeInServer(r serverReport) []risk {
	c := r.Data.Config
	return []risk{
		{!c.SyncAlways, "sync_interval", "not always", "a power cut can lose what was acknowledged; include nats.conf"},
		{temporaryFolder.MatchString(c.StoreDir), "store_dir", c.StoreDir, "a restart of the machine may empty a temporary folder"},
	}
}

// reviewServers warns of the settings of each server that answers within a second.
func reviewServers(ctx context.Context, conn *nats.Conn, logger *slog.Logger) {
	reports, err := askServers(ctx, conn)
	for _, r := range reports {
		warn(logger.With("server", r.Server.Name), unsafeInServer(r))
	}
	if len(reports) == 0 && ctx.Err() == nil {
		logger.Info("NATS does not show its sync_interval and store_dir, so check them by hand", "subject", serversSubject, "error", err)
	}
}

// askServers returns the answers of the servers that run JetStream, and why it stopped waiting for more.
func askServers(ctx context.Context, conn *nats.Conn) (reports []serverReport, _ error) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	answers, err := conn.SubscribeSync(conn.NewInbox())
	if err != nil {
		return nil, err
	}
	defer answers.Unsubscribe() //nolint:errcheck // it fails only on a closed connection
	if err := conn.PublishRequest(serversSubject, answers.Subject, nil); err != nil {
		return nil, err
	}
	for {
		m, err := answers.NextMsgWithContext(ctx)
		if err != nil {
			return reports, err
		}
		var r serverReport
		if err := json.Unmarshal(m.Data, &r); err != nil {
			return reports, err
		}
		if r.Data.Config.StoreDir != "" {
			reports = append(reports, r)
		}
	}
}
