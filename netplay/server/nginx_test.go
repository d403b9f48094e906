//go:build unix && realtime

package server_test

import (
	"context"
	"crypto/tls"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/netplay/wire"
)

// proxy is nginx with the block of the production guide.
type proxy struct {
	*testing.T
	address string
	tls     *tls.Config
}

// startProxy leaves out the block's lines that contain any of without.
func startProxy(t *testing.T, upstream string, without ...string) proxy {
	program, err := exec.LookPath("nginx")
	if err != nil {
		program = "/usr/sbin/nginx" // where Debian's package nginx puts it
	}
	free := must(net.Listen("tcp", "127.0.0.1:0"))
	require.NoError(t, free.Close())
	certificate, key, pool := writeCertificate(t)
	block := regexp.MustCompile("(?s)```nginx\n(.*?)```").FindSubmatch(must(os.ReadFile("../../docs/guides/production.md")))[1]
	site := strings.NewReplacer("443", free.Addr().String(), "127.0.0.1:8080", upstream, "/etc/ssl/game.pem", certificate, "/etc/ssl/game.key", key).Replace(string(block))
	for _, text := range without {
		site = regexp.MustCompile(".*"+text+".*").ReplaceAllString(site, "")
	}
	folder := t.TempDir()
	settings := "daemon off; master_process off; pid pid; events {} http { access_log off;"
	for _, kind := range []string{"client_body", "proxy", "fastcgi", "uwsgi", "scgi"} {
		settings += kind + "_temp_path temporary;"
	}
	require.NoError(t, os.WriteFile(filepath.Join(folder, "nginx.conf"), []byte(settings+site+"}"), 0o600))

	ctx, stop := context.WithTimeout(t.Context(), 2*time.Minute)
	nginx := exec.CommandContext(ctx, program, "-p", folder, "-c", "nginx.conf", "-e", "stderr")
	nginx.Stderr = t.Output()
	require.NoError(t, nginx.Start())
	t.Cleanup(func() {
		stop()
		_ = nginx.Wait()
	})
	require.Eventually(t, func() bool {
		conn, err := net.Dial("tcp", free.Addr().String())
		return err == nil && conn.Close() == nil
	}, time.Minute, 10*time.Millisecond)
	return proxy{t, free.Addr().String(), &tls.Config{RootCAs: pool}}
}

// browse connects as a page of the proxy's own site does, from one of this machine's loopback addresses.
func (p proxy) browse(from string) (*websocket.Conn, *http.Response, error) {
	dialer := &net.Dialer{LocalAddr: &net.TCPAddr{IP: net.ParseIP(from)}}
	return websocket.Dial(p.Context(), "wss://"+p.address+"/play", &websocket.DialOptions{
		HTTPClient: &http.Client{Transport: &http.Transport{TLSClientConfig: p.tls, DialContext: dialer.DialContext}},
		HTTPHeader: http.Header{"Origin": {"https://" + p.address}, "X-Forwarded-For": {"198.51.100.1"}},
	})
}

// openRoom returns the code of the refusal, or "".
func (p proxy) openRoom(from string) string {
	socket, _, err := p.browse(from)
	require.NoError(p, err)
	defer socket.CloseNow() //nolint:errcheck // the test is done with it
	for _, request := range []string{fmt.Sprintf(`{"hello":{"version":%d}}`, wire.Version), `{"join":{"way":"host","mode":"rally"}}`} {
		require.NoError(p, socket.Write(p.Context(), websocket.MessageText, []byte(request)))
	}
	for {
		_, data, err := socket.Read(p.Context())
		require.NoError(p, err)
		var m wire.Message
		require.NoError(p, m.Decode(data))
		if m.Error != nil {
			return m.Error.Code
		} else if m.Seated != nil {
			return ""
		}
	}
}

func TestBehindTheGuidesNginxEachPlayerHasAnAllowance(t *testing.T) {
	config := newConfig()
	config.Openings = 1
	p := startProxy(t, start(t, config).Address)
	assert.Equal(t, []string{"", "", "too_many_rooms"}, []string{p.openRoom("127.0.0.2"), p.openRoom("127.0.0.3"), p.openRoom("127.0.0.2")})
}

func TestBehindNginxsStockBlockTheRefusalIsLoggedWithItsCause(t *testing.T) {
	config, log := newConfig(), must(os.Create(filepath.Join(t.TempDir(), "log")))
	defer log.Close()
	config.Logger = slog.New(slog.NewTextHandler(log, nil))
	_, response, err := startProxy(t, start(t, config).Address, "Host", "X-Forwarded-For").browse("127.0.0.1")
	require.Error(t, err)
	assert.Equal(t, http.StatusForbidden, response.StatusCode)
	assert.Eventually(t, func() bool {
		return strings.Contains(string(must(os.ReadFile(log.Name()))), "have the proxy pass on the Host header")
	}, time.Minute, 10*time.Millisecond)
}
