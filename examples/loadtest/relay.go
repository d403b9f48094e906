package main

import (
	"bytes"
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"

	"github.com/racekit-go/racekit/sim"
)

// relay moves the host's messages and does nothing else. It reads and drops what clients send, and
// sends each 20 frames a second: copies of the first message that it sent, which is one of the host's frames.
type relay struct {
	mu      sync.Mutex
	clients []chan struct{}
}

func (r *relay) handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("/metrics", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("{}")) })
	mux.HandleFunc("/play", func(w http.ResponseWriter, request *http.Request) {
		if socket, err := websocket.Accept(w, request, nil); err == nil {
			r.serve(socket)
		}
	})
	return mux
}

func (r *relay) serve(socket *websocket.Conn) {
	defer func() { _ = socket.CloseNow() }()
	ctx, due := context.Background(), make(chan struct{}, 1)
	_, frame, err := socket.Read(ctx)
	if err != nil {
		return
	}
	r.mu.Lock()
	r.clients = append(r.clients, due)
	r.mu.Unlock()
	go func() {
		for range due {
			if socket.Write(ctx, websocket.MessageBinary, frame) != nil {
				return
			}
		}
	}()
	var message bytes.Buffer
	for {
		_, reader, err := socket.Reader(ctx)
		message.Reset()
		if err != nil {
			return
		}
		_, _ = message.ReadFrom(reader) // the next Reader reports any error
	}
}

// run serves a third of the rooms on each tick, as the host does.
func (r *relay) run() {
	ticker := time.NewTicker(sim.TickTime)
	defer ticker.Stop()
	for tick := 0; ; tick++ {
		<-ticker.C
		r.mu.Lock()
		for i, due := range r.clients {
			if (i/seats+tick)%3 == 0 && len(due) == 0 {
				due <- struct{}{}
			}
		}
		r.mu.Unlock()
	}
}
