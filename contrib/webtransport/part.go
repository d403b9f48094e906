package webtransport

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"sync"

	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/server"
)

// Part has a server accept WebTransport too, on the UDP port with the number of its TCP port.
// It uses the server's certificate, or else signs its own.
func Part() server.Part {
	return func(_ context.Context, s *server.Server) error {
		socket, err := net.ListenPacket("udp", s.Address)
		if err != nil {
			return fmt.Errorf("webtransport: %w", err)
		}
		s.Defer(socket.Close)
		transports := sync.OnceValue(func() *Server { // once every part has had its say
			return &Server{Serve: s.Socket.Serve, Origins: s.Socket.Origins, TLS: s.TLS}
		})
		s.Routes.HandleFunc("/play", func(w http.ResponseWriter, r *http.Request) {
			if r.ProtoMajor == 3 || asksForHashes(r) {
				transports().ServeHTTP(w, r)
			} else { // its Address may believe a proxy's header, which is not safe by UDP
				s.Socket.ServeHTTP(w, r)
			}
		})
		s.Beside(func(ctx context.Context, _ *host.Host) error { return transports().ServeUDP(ctx, socket, s.Routes) })
		return nil
	}
}
