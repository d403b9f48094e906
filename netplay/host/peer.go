package host

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay"
	"github.com/racekit-go/racekit/netplay/internal/download"
	"github.com/racekit-go/racekit/netplay/session"
	"github.com/racekit-go/racekit/netplay/wire"
)

const (
	// requestTime bounds a request that has to ask a store or the cluster.
	requestTime = 5 * time.Second
	// maxQuestions is how many of those one client may have waiting.
	maxQuestions = 32
)

// peer is one connection.
type peer struct {
	host    *Host
	address string
	out     outbox

	// turn is a lock, held while a request is handled, and while the host moves the client to another room. Take it before a shard's.
	turn  chan struct{}
	stay  atomic.Pointer[stay]
	heard atomic.Int64 // the host's age

	// greeted is a client of no room, which speaks as the hello asked. It does not change after that.
	greeted session.Client

	// These belong to the goroutine that reads.
	player    string
	questions []chan struct{} // each is closed once it has been answered
}

// Serve runs one connection until it ends, and closes it. The address is whatever tells
// one client's machine from another's, for limiting guesses at invite codes and new rooms.
func (h *Host) Serve(ctx context.Context, conn netplay.Conn, address string) {
	datagrams, _ := conn.(netplay.DatagramConn)
	conn = contained{conn}
	select {
	case <-h.ready:
	case <-ctx.Done():
		_ = conn.Close()
		return
	}
	if request := download.Of(ctx); request != nil {
		h.serveMesh(ctx, request, address)
		return
	}
	p := &peer{host: h, address: address, turn: make(chan struct{}, 1)}
	p.out = outbox{conn: conn, datagrams: datagrams, limit: h.config.MaxQueue, encoding: wire.JSON}
	p.out.wake, p.out.done = make(chan struct{}, 1), make(chan struct{})
	p.greeted = session.Client{Outlet: p, Encoding: wire.JSON, Datagrams: datagrams != nil}
	p.stay.Store(p.newStay(nil))
	p.heard.Store(h.age())
	var writer sync.WaitGroup
	writer.Go(p.out.write)
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()

	var reason error = wire.ErrUnavailable
	admitted := h.admit(p)
	if admitted {
		defer h.serving.Done()
		reason = p.read(ctx, conn)
	}
	h.dismiss(p, reason)
	for _, answered := range p.questions {
		<-answered
	}
	writer.Wait()
}

func (h *Host) admit(p *peer) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.stopped || len(h.peers) >= h.config.MaxConnections {
		return false
	}
	h.peers[p] = struct{}{}
	h.serving.Add(1)
	return true
}

func (h *Host) dismiss(p *peer, reason error) {
	why := p.out.close(reason)
	p.turn <- struct{}{} // for good, so that the client is moved no more
	p.stay.Load().eventually(func(st *stay) {
		if s := st.client.Session(); s != nil {
			s.Detach(&st.client)
		}
	})
	if why != nil && !errors.Is(why, wire.ErrReplaced) && !errors.Is(why, wire.ErrUnavailable) {
		h.tally.ejections.Add(1)
		h.config.Logger.Info("client ejected", "address", p.address, "reason", why.Code)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.peers, p)
}

// read returns the reason to give the client for closing, if there is one.
func (p *peer) read(ctx context.Context, conn netplay.Conn) error {
	gate := session.Gate{Rate: p.host.config.Rate}
	for first := true; !isClosed(p.out.done); first = false {
		data, err := conn.Read()
		if errors.Is(err, netplay.ErrTooLarge) {
			return fmt.Errorf("%w: the limit is %d bytes", err, wire.MaxRequestBytes)
		} else if err != nil {
			return nil
		}
		if first {
			p.greeted.Encoding = wire.EncodingOf(data)
			p.out.speak(p.greeted.Encoding, false)
		}
		var r wire.Request
		if refusal := gate.Admit(&r, data, time.Now()); refusal == nil {
			err = p.handle(ctx, &r, len(data))
		} else if refusal.Fatal {
			return refusal
		} else {
			err = refusal
		}
		if err != nil && first {
			return err
		}
		p.refuse(&r, err)
		if r.Join != nil && p.host.Draining() && errors.Is(err, lobby.ErrDraining) {
			return wire.ErrUnavailable // so that the client's next try can reach another host
		}
	}
	return nil
}

// refuse tells the client of an error, if there is one.
func (p *peer) refuse(r *wire.Request, err error) {
	if err == nil {
		return
	}
	refusal := r.Refusal(err)
	if errors.Is(refusal.Error, wire.ErrInternal) {
		p.host.config.Logger.Error("request failed", "address", p.address, "error", err)
	}
	p.host.tally.refusals.Add(1)
	p.reply(refusal)
}

func (p *peer) reply(m *wire.Message) { p.greeted.Send(m) }

// contained turns a panic in a studio's transport into the end of that connection.
type contained struct{ netplay.Conn }

func (c contained) Read() (_ []byte, err error) {
	defer check.Contain(&err)
	return c.Conn.Read()
}

func (c contained) Write(message []byte) (err error) {
	defer check.Contain(&err)
	return c.Conn.Write(message)
}

func (c contained) Close() (err error) {
	defer check.Contain(&err)
	return c.Conn.Close()
}
