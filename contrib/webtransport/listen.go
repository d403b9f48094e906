package webtransport

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/quic-go/quic-go"
	"github.com/quic-go/quic-go/http3"
	wt "github.com/quic-go/webtransport-go"
)

const (
	// openTime is how long a new QUIC connection has to open its session and its stream.
	openTime = 5 * time.Second
	// maxUnread bounds the bytes that a client can have waiting in the server, and maxHeader its request's headers.
	maxUnread, maxHeader = 64 << 10, 16 << 10
	// sessionLimit is announced for a session's streams and bytes, since Safari refuses a server that announces no limits.
	// It is never reached: the session has a QUIC connection to itself, whose limits are the ones that bind.
	sessionLimit = 1 << 60
)

// Listen opens one port number for both TCP and UDP, at an address such as ":443". Port 0 picks one that is free for both.
func Listen(address string) (net.Listener, net.PacketConn, error) {
	const tries = 16
	_, port, _ := net.SplitHostPort(address)
	anyPort := port == "0" || port == ""
	for try := 1; ; try++ {
		tcp, err := net.Listen("tcp", address)
		if err != nil {
			return nil, nil, err
		}
		udp, err := net.ListenPacket("udp", tcp.Addr().String())
		if err == nil {
			return tcp, udp, nil
		}
		_ = tcp.Close()
		if !anyPort || try == tries {
			return nil, nil, err
		}
	}
}

// call is what a request by UDP carries through a studio's routes to a [Server].
type call struct {
	serving  context.Context
	upgrader *wt.Server
	link     *quic.Conn
	unused   *time.Timer         // hangs up unless it is stopped
	taken    *atomic.Bool        // whether the link has had its one session
	response http.ResponseWriter // before any middleware wraps it
}

type callKey struct{}

// ServeUDP accepts WebTransport until ctx ends, when it drops its connections, waits for each Serve and returns nil.
// It does not close the socket. Each session's CONNECT request goes to routes, which is s itself or a handler that leads to it.
// Give it the handler that serves TCP, and the same paths and middleware apply to both.
func (s *Server) ServeUDP(ctx context.Context, socket net.PacketConn, routes http.Handler) error {
	if s.Serve == nil || socket == nil || routes == nil {
		return errors.New("webtransport: ServeUDP needs a Server with a Serve, a socket and routes")
	}
	secure := s.TLS
	if secure == nil {
		secure = &tls.Config{GetCertificate: s.own.present}
	}
	config := quicConfig()
	config.InitialStreamReceiveWindow, config.MaxStreamReceiveWindow = maxUnread, maxUnread
	config.InitialConnectionReceiveWindow, config.MaxConnectionReceiveWindow = maxUnread, maxUnread
	transport := &quic.Transport{Conn: socket}
	defer transport.Close()
	listener, err := transport.ListenEarly(http3.ConfigureTLSConfig(secure), config)
	if err != nil {
		return fmt.Errorf("webtransport: %w", err)
	}

	var links sync.WaitGroup
	defer links.Wait()
	serving, stop := context.WithCancel(ctx)
	defer stop()
	upgrader := newUpgrader(serving, routes)
	defer upgrader.Close()
	defer listener.Close()
	for {
		link, err := listener.Accept(ctx)
		if ctx.Err() != nil {
			return nil
		} else if err != nil {
			return fmt.Errorf("webtransport: %w", err)
		}
		links.Go(func() {
			defer hangUp(link)
			_ = upgrader.ServeQUICConn(link) // whose errors are that one client's
		})
	}
}

func newUpgrader(serving context.Context, routes http.Handler) *wt.Server {
	upgrader := &wt.Server{CheckOrigin: func(*http.Request) bool { return true }} // the Server has checked
	upgrader.Config = &wt.Config{MaxIncomingStreams: sessionLimit, MaxIncomingUniStreams: sessionLimit, MaxIncomingData: sessionLimit}
	upgrader.H3 = &http3.Server{
		MaxHeaderBytes: maxHeader,
		ConnContext: func(ctx context.Context, link *quic.Conn) context.Context {
			unused := time.AfterFunc(openTime, func() { hangUp(link) })
			c := call{serving: serving, upgrader: upgrader, link: link, unused: unused, taken: new(atomic.Bool)}
			return context.WithValue(ctx, callKey{}, c)
		},
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method != http.MethodConnect {
				http.Error(w, "webtransport: this port serves only WebTransport", http.StatusNotImplemented)
				return
			}
			c, _ := r.Context().Value(callKey{}).(call)
			c.response = w
			routes.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), callKey{}, c)))
		}),
	}
	return upgrader
}
