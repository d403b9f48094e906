package webtransport

import (
	"context"
	"crypto/sha256"
	"crypto/tls"
	"encoding/json"
	"net/http"
	"net/netip"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/racekit-go/racekit/netplay"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/netplay/ws"
)

// Server is an [http.Handler] that accepts WebSockets, and the WebTransport sessions that
// [Server.ServeUDP] brings it. It answers a plain GET with its [Server.Hashes], or with a mesh as a [ws.Handler] does.
// A write may take 5 s.
// Do not change or copy one that is in use.
type Server struct {
	// Serve runs each connection, as a host's Serve does.
	Serve func(ctx context.Context, conn netplay.Conn, address string)
	// Origins are the other hosts whose pages may connect, as patterns such as "*.example.com".
	Origins []string
	// Address tells clients apart. By default it is their IP address, or an IPv6 one's /64.
	// A request whose ProtoMajor is 3 came by UDP, past any HTTP proxy: do not believe a proxy's header in it.
	Address func(*http.Request) string
	// TLS holds the certificate for UDP. If it is nil, the server signs its own, and renews it every six days.
	TLS *tls.Config

	own selfSigned
}

type requestKey struct{}

// Request returns the one that opened a connection of either kind, from the context that Serve was given, or nil.
// An authentication hook can read its URL and headers. Use it in place of [ws.Request], which knows only WebSockets.
func Request(ctx context.Context) *http.Request {
	if r, ok := ctx.Value(requestKey{}).(*http.Request); ok {
		return r
	}
	return ws.Request(ctx)
}

// Hashes returns those of the self-signed certificate in use and of the next, or none if TLS is set.
// Together they are good for at least six days, or until the process ends.
func (s *Server) Hashes() ([]Hash, error) {
	if s.TLS != nil {
		return []Hash{}, nil
	}
	current, next, err := s.own.certificates()
	if err != nil {
		return nil, err
	}
	return []Hash{sha256.Sum256(current.Certificate[0]), sha256.Sum256(next.Certificate[0])}, nil
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	call, byUDP := r.Context().Value(callKey{}).(call)
	switch {
	case s.Serve == nil:
		http.Error(w, "webtransport: the Server has no Serve", http.StatusInternalServerError)
	case byUDP:
		s.serveSession(w, r, call)
	case asksForHashes(r):
		s.serveHashes(w)
	default:
		ws.Handler{Serve: s.Serve, Origins: s.Origins, Address: s.Address}.ServeHTTP(w, r)
	}
}

func asksForHashes(r *http.Request) bool {
	return r.Method == http.MethodGet && r.Header.Get("Upgrade") == "" && !r.URL.Query().Has("mesh")
}

func (s *Server) serveHashes(w http.ResponseWriter) {
	hashes, err := s.Hashes()
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Access-Control-Allow-Origin", "*") // a certificate is no secret
	_ = json.NewEncoder(w).Encode(hashList{hashes})
}

func (s *Server) serveSession(w http.ResponseWriter, r *http.Request, call call) {
	if !s.allowsOrigin(r) {
		http.Error(w, "webtransport: the page's origin is not in Origins", http.StatusForbidden)
		return
	}
	if call.taken.Swap(true) {
		http.Error(w, "webtransport: a QUIC connection may have only one session", http.StatusTooManyRequests)
		return
	}
	session, err := call.upgrader.Upgrade(call.response, r)
	if err != nil {
		call.taken.Store(false)
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	defer hangUp(call.link)
	stream, err := session.AcceptStream(call.link.Context())
	if err != nil || !call.unused.Stop() {
		return
	}
	ctx, cancel := context.WithCancel(context.WithValue(context.WithoutCancel(r.Context()), requestKey{}, r))
	defer cancel()
	defer context.AfterFunc(call.serving, cancel)()
	c := newConn(call.link, session, stream, wire.MaxRequestBytes)
	defer c.Close()
	s.Serve(ctx, c, s.addressOf(r))
}

// allowsOrigin follows the rule for WebSockets: a pattern is for the origin's host, unless it has a scheme.
func (s *Server) allowsOrigin(r *http.Request) bool {
	header := r.Header.Get("Origin")
	if header == "" {
		return true // it is not a browser
	}
	origin, err := url.Parse(strings.ToLower(header))
	if err != nil {
		return false
	}
	return strings.EqualFold(origin.Host, r.Host) || slices.ContainsFunc(s.Origins, func(pattern string) bool {
		name := origin.Host
		if strings.Contains(pattern, "://") {
			name = origin.Scheme + "://" + name
		}
		matches, _ := path.Match(strings.ToLower(pattern), name)
		return matches
	})
}

// addressOf gives a client the address that it has over WebSocket, so that a host's limits count it once.
func (s *Server) addressOf(r *http.Request) string {
	if s.Address != nil {
		return s.Address(r)
	}
	remote, err := netip.ParseAddrPort(r.RemoteAddr)
	if err != nil {
		return r.RemoteAddr
	}
	ip := remote.Addr().Unmap().WithZone("")
	if ip.Is4() {
		return ip.String()
	}
	return netip.PrefixFrom(ip, 64).Masked().String()
}
