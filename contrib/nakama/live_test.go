//go:build live

package nakama_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/contrib/nakama"
	"github.com/racekit-go/racekit/netplay"
	racekit "github.com/racekit-go/racekit/netplay/client"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/physics"
)

// account is a new user of the Nakama server at NAKAMA_URL, which has the example plugin and the default key.
type account struct {
	t          *testing.T
	url, token string
	socket     atomic.Pointer[websocket.Conn]
}

func call[T any](a *account, method, path string, body []byte) (answer T) {
	request := must(http.NewRequestWithContext(a.t.Context(), method, a.url+path, bytes.NewReader(body)))
	request.SetBasicAuth("defaultkey", "")
	if a.token != "" {
		request.Header.Set("Authorization", "Bearer "+a.token)
	}
	response := must(http.DefaultClient.Do(request))
	defer response.Body.Close()
	text := must(io.ReadAll(response.Body))
	require.Equal(a.t, http.StatusOK, response.StatusCode, "%s", text)
	require.NoError(a.t, json.Unmarshal(text, &answer))
	return answer
}

type envelope struct {
	Join  *matchData `json:"match_join,omitempty"`
	Send  *matchData `json:"match_data_send,omitempty"`
	Data  *matchData `json:"match_data,omitempty"`
	Match *matchData `json:"match,omitempty"`
	Error *struct {
		Message string `json:"message"`
	} `json:"error,omitempty"`
}

type matchData struct {
	ID       string            `json:"match_id"`
	OpCode   int               `json:"op_code,omitempty,string"`
	Data     []byte            `json:"data,omitempty"`
	Metadata map[string]string `json:"metadata,omitempty"`
}

// conn is a [netplay.Conn] through a Nakama match, for racekit's own client.
type conn struct {
	socket *websocket.Conn
	match  string
}

func (c conn) until(wanted func(*envelope) bool) (e envelope, err error) {
	for err == nil && !wanted(&e) {
		e = envelope{}
		err = wsjson.Read(context.Background(), c.socket, &e)
		if e.Error != nil {
			err = errors.New(e.Error.Message)
		}
	}
	return e, err
}

func (c conn) Read() ([]byte, error) {
	e, err := c.until(func(e *envelope) bool { return e.Data != nil })
	if err != nil {
		return nil, err
	}
	return e.Data.Data, nil
}

func (c conn) Write(message []byte) error {
	return wsjson.Write(context.Background(), c.socket, envelope{Send: &matchData{ID: c.match, OpCode: nakama.OpCode, Data: message}})
}

func (c conn) Close() error { return c.socket.CloseNow() }

func play(t *testing.T, j wire.Join) (*account, *racekit.Client) {
	a := &account{t: t, url: os.Getenv("NAKAMA_URL")}
	require.NotEmpty(t, a.url, "set NAKAMA_URL")
	a.token = call[struct{ Token string }](a, "POST", "/v2/account/authenticate/device?create=true", fmt.Appendf(nil, `{"id":%q}`, rand.Text())).Token
	match := call[matchData](a, "POST", "/v2/rpc/racekit_join?unwrap", must(json.Marshal(j))).ID
	c := must(racekit.New(racekit.DefaultConfig(func(ctx context.Context, url string) (netplay.Conn, error) {
		socket, _, err := websocket.Dial(ctx, url+"/ws?token="+a.token, nil)
		if err != nil {
			return nil, err
		}
		socket.SetReadLimit(wire.MaxMessageBytes)
		a.socket.Store(socket)
		c := conn{socket, match}
		err = wsjson.Write(ctx, socket, envelope{Join: &matchData{ID: match, Metadata: map[string]string{"name": j.Name, "code": j.Code}}})
		if err == nil {
			_, err = c.until(func(e *envelope) bool { return e.Match != nil })
		}
		return c, err
	}, a.url)))
	t.Cleanup(func() { _ = c.Close() })
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
	defer cancel()
	require.NoError(t, c.Join(ctx, j))
	return a, c
}

func await(t *testing.T, c *racekit.Client, done func(*racekit.View) bool) (v racekit.View) {
	require.Eventually(t, func() bool {
		c.View(&v)
		if v.State != nil && v.State.Set != nil && v.State.Set.Phase == "break" {
			_ = c.Command(wire.Command{Kind: wire.CommandBack})
		}
		return v.Link == racekit.Good && v.State != nil && done(&v)
	}, 8*time.Minute, 50*time.Millisecond)
	return v
}

func TestLiveAWholeSetWithAReconnect(t *testing.T) {
	t.Parallel()
	a, c := play(t, wire.Join{Way: wire.JoinQuick, Mode: "rally", Name: "Ann"})
	require.NoError(t, c.Drive(physics.Input{Throttle: physics.Full}))
	before := await(t, c, func(v *racekit.View) bool {
		return v.State.Set.Number == 2 && v.Race.Clock > 0 && v.Race.Clock < 5*time.Second
	})
	old := a.socket.Load()
	require.NoError(t, old.CloseNow())
	after := await(t, c, func(v *racekit.View) bool { return a.socket.Load() != old && v.Race.Clock > 5*time.Second })
	assert.Equal(t, before.State.Set.Standings, after.State.Set.Standings)

	v := await(t, c, func(v *racekit.View) bool { return v.State.Phase == "finished" })
	own := v.State.Set.Standings[slices.IndexFunc(v.State.Set.Standings, func(s wire.Standing) bool { return s.Seat == v.Seat })]
	time.Sleep(2 * time.Second)
	type line struct{ Username, Subscore string }
	board := call[struct{ Records []line }](a, "GET", "/v2/leaderboard/racekit_rally_"+v.State.Day+"?limit=100", nil)
	assert.Contains(t, board.Records, line{"Ann", fmt.Sprint(int64(own.Points)*1e9 + 999_999_999 - own.Time)})
}

func TestLiveRequestsAfterLeavingDoNotCloseTheSocket(t *testing.T) {
	t.Parallel()
	a, c := play(t, wire.Join{Way: wire.JoinHost, Mode: "drag"})
	socket := a.socket.Load()
	require.NoError(t, c.Command(wire.Command{Kind: wire.CommandLeave}))
	time.Sleep(1500 * time.Millisecond) // in which the client pings, and has yet to give up on the link
	assert.NoError(t, socket.Ping(t.Context()))
}

func TestLiveFriendsPlayADragMatch(t *testing.T) {
	t.Parallel()
	_, host := play(t, wire.Join{Way: wire.JoinHost, Mode: "drag"})
	_, guest := play(t, wire.Join{Way: wire.JoinCode, Code: await(t, host, func(*racekit.View) bool { return true }).State.Code})
	require.NoError(t, host.Command(wire.Command{Kind: wire.CommandStart}))
	finished := func(v *racekit.View) bool { return v.State.Phase == "finished" }
	assert.Equal(t, await(t, host, finished).State.Match.Lanes, await(t, guest, finished).State.Match.Lanes)
}
