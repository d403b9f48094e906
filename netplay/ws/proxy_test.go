package ws

import (
	"bytes"
	"context"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/racekit-go/racekit/netplay"
)

func TestAProxysHeaderIsBelievedOnlyFromAPrivateAddress(t *testing.T) {
	for _, c := range []struct{ remote, forwardedFor, realIP, want string }{
		{"203.0.113.9:1", "198.51.100.1", "198.51.100.2", "203.0.113.9"},
		{"[2001:db8::1]:1", "198.51.100.1", "", "2001:db8::/64"},
		{"127.0.0.1:1", "", "", "127.0.0.1"},
		{"127.0.0.1:1", "198.51.100.1", "", "198.51.100.1"},
		{"[::ffff:10.0.0.1]:1", "192.0.2.66, 198.51.100.1, 10.0.0.2", "", "198.51.100.1"},
		{"[fe80::1%eth0]:1", "[2001:db8:0:1::7]:4000", "", "2001:db8:0:1::/64"},
		{"172.17.0.1:1", "192.168.1.20", "", "192.168.1.20"},
		{"10.0.0.1:1", "", "198.51.100.2", "198.51.100.2"},
		{"10.0.0.1:1", "198.51.100.1, unknown", "", "10.0.0.1"},
		{"@", "198.51.100.1", "", "198.51.100.1"},
		{"@", "", "", "@"},
	} {
		r := &http.Request{RemoteAddr: c.remote, Header: http.Header{}}
		r.Header.Set("X-Forwarded-For", c.forwardedFor)
		r.Header.Set("X-Real-IP", c.realIP)
		assert.Equal(t, c.want, addressOf(r), "%+v", c)
	}
}

func TestARefusedPageIsLoggedWithItsCauseButNotWithoutEnd(t *testing.T) {
	refusals.paid = time.Time{}
	var log bytes.Buffer
	handler := Handler{Serve: func(context.Context, netplay.Conn, string) {}, Logger: slog.New(slog.NewTextHandler(&log, nil))}
	for range 100 {
		r, answer := httptest.NewRequest(http.MethodGet, "http://127.0.0.1:8080/play", nil), httptest.NewRecorder()
		r.Header = http.Header{
			"Connection": {"upgrade"}, "Upgrade": {"websocket"}, "Origin": {"https://game.example.com"},
			"Sec-Websocket-Version": {"13"}, "Sec-Websocket-Key": {"AAAAAAAAAAAAAAAAAAAAAA=="},
		}
		handler.ServeHTTP(answer, r)
		assert.Equal(t, http.StatusForbidden, answer.Code)
	}
	assert.Regexp(t, `game.example.com.*127.0.0.1:8080.*pass on the Host header`, log.String())
	assert.Less(t, strings.Count(log.String(), "\n"), 20)
}
