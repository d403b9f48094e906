package prometheus_test

import (
	"context"
	"errors"
	"log/slog"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/prometheus/client_golang/prometheus/testutil"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/contrib/prometheus"
	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay"
	"github.com/racekit-go/racekit/netplay/client"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/resume/memstore"
	"github.com/racekit-go/racekit/sim"
)

// store is one that can be taken down.
type store struct {
	memstore.Store
	down atomic.Bool
}

func (s *store) Save(ctx context.Context, key string, data []byte) error {
	if s.down.Load() {
		return errors.New("the store is down")
	}
	return s.Store.Save(ctx, key, data)
}

// sleeper is a driver that blocks its room's tick for as long as it is told to, once.
type sleeper struct {
	race.Driver
	nap *atomic.Int64
}

func (s sleeper) Drive(c race.Cockpit) physics.Input {
	time.Sleep(time.Duration(s.nap.Swap(0)))
	return s.Driver.Drive(c)
}

type site struct {
	*testing.T
	host    *host.Host
	handler http.Handler
	store   store
	nap     atomic.Int64
}

func newSite(t *testing.T) *site {
	s, rules := &site{T: t}, raceset.DefaultConfig()
	rules.Races, rules.Race.Countdown, rules.Race.TimeLimit = 1, 0, 10*time.Second
	newDriver := rules.NewDriver
	rules.NewDriver = func(a raceset.Assignment) (race.Driver, error) {
		driver, err := newDriver(a)
		return sleeper{driver, &s.nap}, err
	}
	config := host.DefaultConfig(raceset.Mode("rally", rules))
	config.Logger, config.Checkpoints, config.Shards = slog.New(slog.DiscardHandler), &s.store, 1
	var err error
	s.host, err = host.New(config)
	require.NoError(t, err)
	s.handler = prometheus.Handler(s.host)
	return s
}

func (s *site) run() (stop func()) {
	ctx, cancel := context.WithCancel(s.Context())
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		assert.NoError(s, s.host.Run(ctx))
	}()
	synctest.Wait()
	stop = func() {
		cancel()
		<-ended
	}
	s.Cleanup(stop)
	return stop
}

func (s *site) connect() netplay.Conn {
	ours, theirs := netplay.Pipe()
	go s.host.Serve(s.Context(), theirs, "")
	return ours
}

// distant is a connection whose requests take a while to arrive.
type distant struct {
	netplay.Conn
	delay time.Duration
	last  chan struct{} // closed once the latest has
}

func (d *distant) Write(message []byte) error {
	message, previous, arrived := slices.Clone(message), d.last, make(chan struct{})
	d.last = arrived
	time.AfterFunc(d.delay, func() {
		defer close(arrived)
		if previous != nil {
			<-previous
		}
		_ = d.Conn.Write(message) // the reader hears of a failure
	})
	return nil
}

// race starts one for a player who is 83 ms away, and returns what plays it for a time.
func (s *site) race() (play func(time.Duration)) {
	c, err := client.New(client.DefaultConfig(func(context.Context, string) (netplay.Conn, error) {
		return &distant{Conn: s.connect(), delay: 83 * time.Millisecond}, nil
	}, "here"))
	require.NoError(s, err)
	s.Cleanup(func() {
		_ = c.Close()
		time.Sleep(time.Second) // for what is on its way
	})
	require.NoError(s, c.Join(s.Context(), wire.Join{Way: wire.JoinQuick, Mode: "rally"}))
	require.NoError(s, c.Command(wire.Command{Kind: wire.CommandStart}))
	var v client.View
	return func(d time.Duration) {
		for range d / sim.TickTime {
			_ = c.Drive(physics.Input{Throttle: physics.Full}) // refused outside the race
			c.View(&v)
			time.Sleep(sim.TickTime)
		}
	}
}

func (s *site) get(path string) *httptest.ResponseRecorder {
	answer := httptest.NewRecorder()
	s.handler.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, path, nil))
	return answer
}

// metric scrapes one, by its name and labels without the prefix.
func (s *site) metric(name string) float64 {
	s.Helper()
	_, rest, found := strings.Cut(s.get("/metrics").Body.String(), "\nracekit_"+name+" ")
	require.True(s, found, name)
	text, _, _ := strings.Cut(rest, "\n")
	value, err := strconv.ParseFloat(text, 64)
	require.NoError(s, err)
	return value
}

// checks expects the health check's status, and the readiness check's reason or "ok".
func (s *site) checks(health int, readiness string) {
	s.Helper()
	assert.Equal(s, health, s.get("/healthz").Code)
	ready := s.get("/readyz")
	assert.Contains(s, ready.Body.String(), readiness)
	assert.Equal(s, readiness == "ok", ready.Code == http.StatusOK)
	assert.Equal(s, readiness == "ok", s.metric("ready") == 1)
}

func TestARaceShowsInTheMetrics(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t)
		s.run()
		s.race()(5 * time.Second)
		for _, name := range []string{"rooms", "rooms_playing", "connections"} {
			assert.Equal(t, 1.0, s.metric(name), name)
		}
		trips := s.metric("round_trip_seconds_count")
		assert.InDelta(t, 30, trips, 20, "two to ten pings a second")
		assert.Zero(t, s.metric(`round_trip_seconds_bucket{le="0.07"}`))
		assert.Equal(t, trips, s.metric(`round_trip_seconds_bucket{le="0.1"}`))
		assert.InDelta(t, 0.083, s.metric("round_trip_seconds_sum")/trips, 0.001)
		assert.InDelta(t, 85, s.metric("rollbacks_total"), 15, "one for each frame")
		assert.InDelta(t, 7, s.metric("rollback_ticks_total")/s.metric("rollbacks_total"), 2.5, "a little over the round trip")
		assert.Zero(t, s.metric("mismatches_total"))
	})
}

func TestWhatAClientSaysIsCountedWithinBounds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t)
		s.run()
		conn := s.connect()
		defer conn.Close()
		var answers []string
		for _, r := range []wire.Request{
			{Hello: &wire.Hello{Version: wire.Version}},
			{Ping: &wireform.Ping{Sent: 1, Trip: math.MaxInt32, Rollbacks: math.MaxInt32, Redone: math.MaxInt32}},
			{Ping: &wireform.Ping{Sent: 2, Trip: -1, Rollbacks: -1, Redone: 5}},
			{Join: &wire.Join{Way: wire.JoinQuick, Mode: "no such mode"}},
		} {
			data, err := r.Append(nil, wire.JSON)
			require.NoError(t, errors.Join(err, conn.Write(data)))
			answer, err := conn.Read()
			require.NoError(t, err)
			answers = append(answers, string(answer))
		}
		assert.JSONEq(t, `{"pong":{"sent":1}}`, answers[1])
		data, err := (&wire.Request{Follow: &wireform.Follow{Mismatch: true}}).Append(nil, wire.JSON)
		require.NoError(t, errors.Join(err, conn.Write(data)))
		synctest.Wait()
		for name, want := range map[string]float64{
			"round_trip_seconds_count": 1, `round_trip_seconds_bucket{le="1"}`: 0, "round_trip_seconds_sum": 10,
			"rollbacks_total": 100, "rollback_ticks_total": 10_000, "refusals_total": 1, "mismatches_total": 1, "requests_total": 5,
		} {
			assert.Equal(t, want, s.metric(name), name)
		}
	})
}

func TestAStoreThatIsDownShowsAsLagAndFailsNoCheck(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t)
		s.run()
		s.store.down.Store(true)
		play := s.race()
		play(5 * time.Second)
		assert.InDelta(t, 5, s.metric("store_lag_seconds"), 0.2)
		assert.Positive(t, s.metric("store_errors_total"))
		s.checks(http.StatusOK, "ok")
		s.store.down.Store(false)
		play(1500 * time.Millisecond)
		assert.Zero(t, s.metric("store_lag_seconds"))
	})
}

func TestTheChecksFollowAHostFromItsStartThroughADrain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t)
		s.checks(http.StatusOK, "starting")
		stop := s.run()
		s.checks(http.StatusOK, "ok")
		play := s.race()
		play(time.Second)

		drained := make(chan error, 1)
		go func() { drained <- s.host.Drain(t.Context()) }()
		synctest.Wait()
		s.checks(http.StatusOK, "draining")
		assert.Equal(t, 1.0, s.metric("draining"))
		assert.Equal(t, 1.0, s.metric("rooms_playing"))
		play(16 * time.Second)
		require.NoError(t, <-drained)
		assert.Zero(t, s.metric("rooms_playing"))
		stop()
		s.checks(http.StatusOK, "stopped")
	})
}

func TestARoomThatBlocksFailsBothChecksUntilItGoesOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t)
		s.run()
		play := s.race()
		play(time.Second)
		assert.Zero(t, s.metric("tick_lateness_seconds_sum"))
		s.nap.Store(int64(4 * time.Second))
		time.Sleep(3 * time.Second)
		s.checks(http.StatusServiceUnavailable, "stalled")
		assert.Equal(t, 1.0, s.metric("stalled_shards"))
		assert.Equal(t, 1.0, s.metric("hangs_total"))
		play(2 * time.Second)
		s.checks(http.StatusOK, "ok")
		assert.Equal(t, 1.0, s.metric("overruns_total"))
		assert.InDelta(t, 4, s.metric("tick_lateness_seconds_sum"), 0.02)
		assert.Equal(t, s.metric("tick_lateness_seconds_count")-1, s.metric(`tick_lateness_seconds_bucket{le="0.1"}`))
	})
}

func TestEveryMetricIsWellNamedAndInTheManual(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t)
		s.run()
		problems, err := testutil.CollectAndLint(prometheus.NewCollector(s.host))
		require.NoError(t, err)
		assert.Empty(t, problems)

		page, err := os.ReadFile("../../docs/metrics.md")
		require.NoError(t, err)
		names := regexp.MustCompile(`# TYPE racekit_(\w+)`).FindAllStringSubmatch(s.get("/metrics").Body.String(), -1)
		require.NotEmpty(t, names)
		for _, name := range names {
			assert.True(t, strings.Contains(string(page), "`"+name[1]+"`"), name[1])
		}
	})
}
