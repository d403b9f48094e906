package server_test

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/client"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/server"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/netplay/ws"
	"github.com/racekit-go/racekit/scoring/rating"
	"github.com/racekit-go/racekit/sim"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newConfig() server.Config {
	mode := raceset.Mode("rally", raceset.DefaultConfig())
	mode.Prepare = nil // as nothing is raced
	config := server.DefaultConfig(mode)
	config.Guests, config.Address, config.Logger = true, "127.0.0.1:0", slog.New(slog.DiscardHandler)
	return config
}

// running is a server that has started.
type running struct {
	*server.Server
	host *host.Host
	stop func()
}

func start(t *testing.T, config server.Config, parts ...server.Part) running {
	ctx, cancel := context.WithCancel(context.Background())
	started, ended := make(chan running, 1), make(chan error, 1)
	stop := sync.OnceFunc(func() {
		cancel()
		assert.NoError(t, <-ended)
	})
	announce := func(_ context.Context, s *server.Server) error {
		s.Beside(func(_ context.Context, h *host.Host) error {
			started <- running{s, h, stop}
			return nil
		})
		return nil
	}
	parts = append(parts, server.Folder(t.TempDir()), announce)
	go func() { ended <- server.Run(ctx, config, parts...) }()
	select {
	case r := <-started:
		t.Cleanup(stop)
		return r
	case err := <-ended:
		require.FailNow(t, "the server did not start", err)
		return running{}
	}
}

func (r running) join(t *testing.T, j wire.Join) error {
	config := client.DefaultConfig(ws.Dial, "ws://"+r.Address+"/play")
	config.Player, config.Timeout = "ann", time.Minute
	c := must(client.New(config))
	t.Cleanup(func() { _ = c.Close() })
	return c.Join(t.Context(), j)
}

func get(c *http.Client, url string) string {
	response := must(c.Get(url))
	defer response.Body.Close()
	return string(must(io.ReadAll(response.Body)))
}

func TestItDoesNotStartUntilLoginsOrGuestsAreChosen(t *testing.T) {
	t.Chdir(t.TempDir())
	config := newConfig()
	config.Guests = false
	err := server.Run(t.Context(), config)
	assert.ErrorIs(t, err, sim.ErrInvalid)
	assert.ErrorContains(t, err, "set Authenticate to check logins, or Guests")

	config.Guests, config.Authenticate = true, func(context.Context, wire.Hello) (string, error) { return "", errors.New("no") }
	assert.ErrorContains(t, server.Run(t.Context(), config), "both set")
	assert.Empty(t, must(os.ReadDir(".")))

	config.Guests = false
	assert.ErrorIs(t, start(t, config).join(t, wire.Join{Way: wire.JoinHost, Mode: "rally"}), wire.ErrDenied)
}

func TestByDefaultItKeepsEverythingInAFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	config := newConfig()
	config.Ratings["rally"] = rating.Ladder{Key: "rating/rally"}
	ctx, stop := context.WithCancel(t.Context())
	var booking host.Booking
	require.NoError(t, server.Run(ctx, config, func(_ context.Context, s *server.Server) error {
		s.Beside(func(ctx context.Context, h *host.Host) (err error) {
			defer stop()
			booking, err = h.Reserve(ctx, lobby.Reservation{Mode: "rally", Kind: lobby.Private, Players: []lobby.Player{{ID: "bo"}}})
			return err
		})
		return nil
	}))
	assert.Empty(t, config.Boards, "the caller's config is as it was")

	again := start(t, config, server.Folder("racekit-data"))
	assert.NoError(t, again.join(t, wire.Join{Way: wire.JoinCode, Code: booking.Code}))
	assert.NotNil(t, again.Boards["rally"])
	assert.NotNil(t, again.Tracks)
	assert.EqualValues(t, again.Scores, again.Ratings["rally"].Store)
}

func TestReplaysAreStoredBeforeTheHookHearsOfThem(t *testing.T) {
	folder, config := t.TempDir(), newConfig()
	var seen []byte
	config.Results = func(context.Context, lobby.Result) (err error) {
		seen, err = os.ReadFile(filepath.Join(folder, "replays", "m", "2.replay"))
		return err
	}
	s := start(t, config, server.Folder(folder))
	require.NoError(t, s.Results(t.Context(), lobby.Result{Match: "m", Replays: [][]byte{nil, []byte("second")}}))
	assert.Equal(t, "second", string(seen))

	for _, piece := range []lobby.Piece{{Number: 0}, {Number: 1}, {Number: 2}, {Number: 1, Last: true}} {
		piece.Match, piece.Race, piece.Data = "m", 1, []byte("piece")
		require.NoError(t, s.Pieces(t.Context(), piece))
	}
	assert.Len(t, must(os.ReadDir(filepath.Join(folder, "replays", "m", "1"))), 2)
	assert.ErrorContains(t, s.Replays(t.Context(), lobby.Result{Match: "../m", Replays: [][]byte{{1}}}), "cannot be a replay's path")
	s.stop()
}

func TestItsOwnPathsGiveWayOnlyToExactRoutes(t *testing.T) {
	config := newConfig()
	for pattern, text := range map[string]string{"/": "page", "GET /readyz": "mine"} {
		config.Routes.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, text) })
	}
	s := start(t, config)
	for path, text := range map[string]string{"/": "page", "/healthz": "ok\n", "/readyz": "mine"} {
		assert.Equal(t, text, get(http.DefaultClient, "http://"+s.Address+path))
	}
	assert.NoError(t, s.join(t, wire.Join{Way: wire.JoinHost, Mode: "rally"}))
}

func TestAStopAsItStartsIsNoFailure(t *testing.T) {
	stopped, stop := context.WithCancel(t.Context())
	stop()
	assert.NoError(t, server.Run(stopped, newConfig(), server.Folder(t.TempDir())))
}

func TestAFailureStopsItAndIsNamed(t *testing.T) {
	broken := errors.New("broken")
	for name, part := range map[string]server.Part{
		"broken":      func(context.Context, *server.Server) error { return broken },
		"panic":       func(context.Context, *server.Server) error { panic("at the start") },
		"missing.pem": server.TLS("missing.pem", "key.pem"),
		"Rate":        func(_ context.Context, s *server.Server) error { s.Rate = 0; return nil },
		"a task": func(_ context.Context, s *server.Server) error {
			s.Beside(func(context.Context, *host.Host) error { return errors.New("a task") })
			return nil
		},
	} {
		closed := false
		noteClose := func(_ context.Context, s *server.Server) error {
			s.Defer(func() error { closed = true; return nil })
			return nil
		}
		assert.ErrorContains(t, server.Run(t.Context(), newConfig(), server.Folder(t.TempDir()), noteClose, part), name)
		assert.True(t, closed, name)
	}
	config := newConfig()
	config.Address = start(t, config).Address
	assert.ErrorContains(t, server.Run(t.Context(), config), config.Address)
}

// writeCertificate makes one for 127.0.0.1, and returns its files and a pool that trusts it.
func writeCertificate(t *testing.T) (certificateFile, keyFile string, pool *x509.CertPool) {
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	template := &x509.Certificate{IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotAfter: time.Now().Add(time.Hour)}
	signed := must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))
	write := func(kind string, data []byte) string {
		path := filepath.Join(t.TempDir(), "file.pem")
		require.NoError(t, os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: data}), 0o600))
		return path
	}
	pool = x509.NewCertPool()
	pool.AddCert(must(x509.ParseCertificate(signed)))
	return write("CERTIFICATE", signed), write("PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(key))), pool
}

func TestItSpeaksTLS(t *testing.T) {
	certificate, key, pool := writeCertificate(t)
	s := start(t, newConfig(), server.TLS(certificate, key))
	web := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: pool}}}
	assert.Equal(t, "ok\n", get(web, "https://"+s.Address+"/healthz"))
	socket, _, err := websocket.Dial(t.Context(), "wss://"+s.Address+"/play", &websocket.DialOptions{HTTPClient: web})
	require.NoError(t, err)
	assert.NoError(t, socket.CloseNow())
}
