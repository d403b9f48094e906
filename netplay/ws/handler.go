package ws

import (
	"context"
	"log/slog"
	"net/http"
	"time"

	"github.com/coder/websocket"

	"github.com/racekit-go/racekit/netplay"
	"github.com/racekit-go/racekit/netplay/wire"
)

// pingInterval keeps proxies from closing a connection, and finds one that has died.
const pingInterval = 20 * time.Second

// Handler is an [http.Handler] that accepts WebSockets. A write may take 5 s.
// It also answers a plain GET with the query mesh=HASH, by which a host's clients fetch a track's mesh.
type Handler struct {
	// Serve runs each connection, as a host's Serve does.
	Serve func(ctx context.Context, conn netplay.Conn, address string)
	// Origins are the other hosts whose pages may connect, as patterns such as "*.example.com".
	Origins []string
	// Address tells clients apart. By default it is their IP address, or an IPv6 one's /64.
	// From a proxy on a private address, that is the one in X-Forwarded-For or X-Real-IP.
	Address func(*http.Request) string
	// Logger is told why a connection is refused, at most ten times a minute. If it is nil, the default one is.
	Logger *slog.Logger
}

type requestKey struct{}

// Request returns the one that opened a connection, from the context that Serve was given, or nil.
// An authentication hook can read its cookies and headers.
func Request(ctx context.Context) *http.Request {
	r, _ := ctx.Value(requestKey{}).(*http.Request)
	return r
}

func (h Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if h.Serve == nil {
		http.Error(w, "ws: the Handler has no Serve", http.StatusInternalServerError)
		return
	}
	if h.Address == nil {
		h.Address = addressOf
	}
	if asksForMesh(r) {
		h.serveMesh(context.WithValue(r.Context(), requestKey{}, r), w, r)
		return
	}
	socket, err := websocket.Accept(w, r, &websocket.AcceptOptions{OriginPatterns: h.Origins})
	if err != nil {
		h.logRefusal(r, err) // Accept has answered
		return
	}
	ctx, cancel := context.WithCancel(context.WithValue(context.WithoutCancel(r.Context()), requestKey{}, r))
	defer cancel()
	c := newConn(socket, wire.MaxRequestBytes)
	defer c.Close()
	schedulePing(ctx, socket)
	h.Serve(ctx, c, h.Address(r))
}

// schedulePing uses timers, to spare each connection a third goroutine.
func schedulePing(ctx context.Context, socket *websocket.Conn) {
	time.AfterFunc(pingInterval, func() {
		wait, cancel := context.WithTimeout(ctx, pingInterval)
		defer cancel()
		if ctx.Err() == nil && socket.Ping(wait) == nil {
			schedulePing(ctx, socket)
		} else {
			_ = socket.CloseNow()
		}
	})
}
