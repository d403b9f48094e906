package nakama_test

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/heroiclabs/nakama-common/runtime"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/contrib/nakama"
	"github.com/racekit-go/racekit/netplay/wire"
)

// server stands where Nakama does, behind its real interfaces. A method that it lacks panics.
type server struct {
	runtime.NakamaModule
	t        *testing.T
	log      *logger
	rpc      func(context.Context, runtime.Logger, *sql.DB, runtime.NakamaModule, string) (string, error)
	newMatch func(context.Context, runtime.Logger, *sql.DB, runtime.NakamaModule) (runtime.Match, error)
	sessions int
	db       *database

	mu       sync.Mutex
	matches  []*match
	counters map[string]int64
	fault    func(ctx context.Context, call string) error
}

type logger struct {
	runtime.Logger
	mu     sync.Mutex
	errors strings.Builder
}

func (l *logger) Error(format string, v ...any) {
	l.mu.Lock()
	defer l.mu.Unlock()
	fmt.Fprintf(&l.errors, format+"\n", v...)
}

// logged takes the errors so far, one to a line.
func (s *server) logged() string {
	synctest.Wait()
	s.log.mu.Lock()
	defer s.log.mu.Unlock()
	defer s.log.errors.Reset()
	return s.log.errors.String()
}

func (s *server) MetricsCounterAdd(name string, tags map[string]string, delta int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.counters[name+" "+tags["to"]] += delta
}

func (s *server) counted(name, to string) int {
	synctest.Wait()
	s.mu.Lock()
	defer s.mu.Unlock()
	return int(s.counters[name+" "+to])
}

type initializer struct {
	runtime.Initializer
	s *server
}

func (i initializer) RegisterRpc(id string, fn func(context.Context, runtime.Logger, *sql.DB, runtime.NakamaModule, string) (string, error)) error { //nolint:revive // Nakama's name
	require.Equal(i.s.t, "racekit_join", id)
	i.s.rpc = fn
	return nil
}

func (i initializer) RegisterMatch(_ string, fn func(context.Context, runtime.Logger, *sql.DB, runtime.NakamaModule) (runtime.Match, error)) error {
	i.s.newMatch = fn
	return nil
}

func newServer(t *testing.T, config nakama.Config) *server {
	s := &server{t: t, log: new(logger), db: newDatabase(), counters: map[string]int64{}}
	require.NoError(t, nakama.Register(initializer{s: s}, config))
	return s
}

// restart is a crash, or a shutdown without grace. It returns the next process on the same database.
func (s *server) restart(config nakama.Config) *server {
	s.inject(func(context.Context, string) error { return errors.New("the process has ended") })
	next := newServer(s.t, config)
	next.db = s.db
	return next
}

func (s *server) MatchCreate(ctx context.Context, _ string, params map[string]any) (string, error) {
	handler, err := s.newMatch(ctx, s.log, nil, s)
	require.NoError(s.t, err)
	s.mu.Lock()
	m := &match{server: s, handler: handler, id: fmt.Sprint(len(s.matches)), clients: map[string]*client{}}
	s.matches = append(s.matches, m)
	s.mu.Unlock()
	var rate int
	m.ctx, m.cancel = context.WithCancel(context.WithValue(s.t.Context(), runtime.RUNTIME_CTX_MATCH_ID, m.id)) //nolint:staticcheck // as Nakama does
	m.state, rate, m.label = handler.MatchInit(m.ctx, s.log, nil, s, params)
	if m.state == nil {
		return "", errors.New("no state")
	}
	require.Equal(s.t, 60, rate)
	return m.id, nil
}

func (s *server) find(user string, j wire.Join) (*match, error) {
	payload, _ := json.Marshal(j)
	text, err := s.rpc(context.WithValue(s.t.Context(), runtime.RUNTIME_CTX_USER_ID, user), s.log, nil, s, string(payload)) //nolint:staticcheck // as Nakama does
	var answer struct {
		Number int `json:"match_id,string"`
	}
	if err != nil {
		return nil, err
	}
	require.NoError(s.t, json.Unmarshal([]byte(text), &answer))
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.matches[answer.Number], nil
}

// match is a recording [runtime.MatchDispatcher], which holds the handler to Nakama's limits.
type match struct {
	*server
	handler   runtime.Match
	ctx       context.Context
	cancel    context.CancelFunc
	id, label string
	state     any
	inbox     []runtime.MatchData
	clients   map[string]*client
}

func (m *match) BroadcastMessage(opCode int64, data []byte, to []runtime.Presence, _ runtime.Presence, reliable bool) error {
	require.True(m.t, opCode == nakama.OpCode && reliable && len(to) == 1)
	c := m.clients[to[0].GetSessionId()]
	var message wire.Message
	require.NoError(m.t, message.Decode(data))
	require.True(m.t, wire.EncodingOf(data) == c.encoding || !c.spoke || message.Poses != nil)
	c.unsent++
	require.Less(m.t, c.unsent, 64)
	c.receive(&message)
	return nil
}

func (m *match) BroadcastMessageDeferred(int64, []byte, []runtime.Presence, runtime.Presence, bool) error {
	panic("not expected")
}

func (m *match) MatchKick(presences []runtime.Presence) error {
	c := m.clients[presences[0].GetSessionId()]
	c.kicked, c.member = true, false
	return nil
}

func (m *match) MatchLabelUpdate(label string) error {
	require.LessOrEqual(m.t, len(label), 2048)
	m.label = label
	return nil
}

func (m *match) tick(after time.Duration) {
	time.Sleep(after)
	inbox := m.inbox
	m.inbox = nil
	for _, c := range m.clients {
		c.unsent = 0
	}
	m.state = m.handler.MatchLoop(m.ctx, m.log, nil, m.server, m, 0, m.state, inbox)
	if m.state == nil {
		m.stop()
	}
}

// stop ends the match as Nakama does, which calls none of the handler's methods.
func (m *match) stop() {
	m.state = nil
	m.cancel()
	for _, c := range m.clients {
		c.member = false
	}
	synctest.Wait()
}

func (m *match) stopped() bool { return m.state == nil }

// terminate begins a shutdown's grace.
func (m *match) terminate(seconds int) {
	m.state = m.handler.MatchTerminate(m.ctx, m.log, nil, m.server, m, 0, m.state, seconds)
	if m.state == nil {
		m.stop()
	}
}

// play ticks until done, with the given clients sending pings.
func (m *match) play(done func() bool, alive ...*client) {
	m.t.Helper()
	for n := 0; !done(); n++ {
		require.True(m.t, n < 60*3600 && m.state != nil, "it never happened")
		m.tick(time.Second / 60)
		if n%6 == 0 {
			for _, c := range alive {
				c.ping(1)
			}
		}
	}
}

func after(d time.Duration) func() bool {
	start := time.Now()
	return func() bool { return time.Since(start) >= d }
}
