package session

import (
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/internal/ration"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/sim"
)

// Limits are what a server allows its clients. A [Gate] and a [Quota] apply the first three.
type Limits struct {
	// Rate is the requests a second that a client may keep up, with a burst of three seconds' worth.
	// A hello, a join, and a request that may have to ask a store each count as ten.
	Rate int
	// Guesses is the wrong invite codes, and Openings the new rooms, that one address may have in a minute.
	Guesses, Openings int
	// Silence is how long a connection may send nothing.
	Silence time.Duration
	// MaxQueue is how many messages may be waiting for a client.
	MaxQueue int
}

// DefaultLimits returns those of racekit's own servers.
func DefaultLimits() Limits {
	return Limits{Rate: 100, Guesses: 10, Openings: 60, Silence: 10 * time.Second, MaxQueue: 256}
}

// MaxCatchUp is the most of its own delay that a server should make up. For the rest its rooms stand
// still, so that no player loses a car, or time on a drag press, by that delay.
const MaxCatchUp = 12 * sim.TickTime

const (
	defaultBurst = 3 * time.Second
	costlyWeight = 10
)

// Gate reads one connection's requests. It holds the connection to the handshake and to a rate.
// Set its Rate before the first request. It needs no lock that the room's session does.
type Gate struct {
	Rate int
	// Burst is how many requests may come at once. Zero is three seconds' worth.
	Burst int

	paid    time.Time // by when its requests so far are paid for
	greeted bool
}

// Admit decodes data into r. If it returns a refusal, send that to the client and ignore the request.
// If the refusal is Fatal, close the connection. Answer a hello that it admits with [Client.Greet].
func (g *Gate) Admit(r *wire.Request, data []byte, now time.Time) *wire.Error {
	*r = wire.Request{}
	if len(data) > wire.MaxRequestBytes {
		return fatal(fmt.Errorf("%w: the limit is %d bytes", netplay.ErrTooLarge, wire.MaxRequestBytes))
	}
	err := r.Decode(data)
	if err == nil && g.greeted == (r.Hello != nil) {
		err = fmt.Errorf("%w: a hello comes first, and only then", sim.ErrPhase)
	}
	limit := defaultBurst
	if g.Burst > 0 {
		limit = g.cost(g.Burst)
	}
	debt, wait := ration.Charge(g.paid.Sub(now), g.cost(weigh(r)), limit)
	g.paid = now.Add(debt)
	switch {
	case wait > 0 || g.Rate < 1:
		return fatal(wire.ErrFlood)
	case err != nil && (!g.greeted || errors.Is(err, sim.ErrCorrupt) && !errors.Is(err, codec.ErrRange)):
		return fatal(err)
	case err != nil:
		return r.Refusal(err).Error
	case r.Hello != nil && r.Hello.Version != wire.Version:
		return fatal(versionRefusal(r.Hello.Version))
	}
	g.greeted = true
	return nil
}

// cost is the time that pays for a number of requests.
func (g *Gate) cost(requests int) time.Duration {
	return time.Duration(requests) * time.Second / time.Duration(max(g.Rate, 1))
}

// Restart makes a hello due again, for a transport whose connections cannot be closed. The rate still counts what came before.
func (g *Gate) Restart() { g.greeted = false }

// versionRefusal tells a client of another protocol which side must be updated.
func versionRefusal(spoken int) *wire.Error {
	outdated := "client"
	if spoken > wire.Version {
		outdated = "server"
	}
	text := fmt.Sprintf("the client speaks protocol %d and the server protocol %d: update the %s", spoken, wire.Version, outdated)
	return &wire.Error{Code: wire.ErrVersion.Code, Text: text}
}

func fatal(reason error) *wire.Error {
	refusal := wire.ErrorOf(reason)
	refusal.Fatal = true
	return refusal
}

func weigh(r *wire.Request) int {
	if r.Hello != nil || r.Join != nil {
		return costlyWeight
	}
	if r.Command != nil {
		switch r.Command.Kind {
		case wire.CommandAgain, wire.CommandName, wire.CommandBoard, wire.CommandRatings, wire.CommandRooms, wire.CommandLoadout, wire.CommandTrack:
			return costlyWeight
		}
	}
	return 1
}

// maxGuessers bounds the addresses that are remembered. Past it, codes are refused for the rest of the minute.
const maxGuessers = 100_000

// Quota counts each address's wrong invite codes and new rooms, minute by minute. An address is
// whatever tells clients apart. Set its Limits before the first join. It is safe for concurrent use.
type Quota struct {
	Limits Limits

	mu                sync.Mutex
	minute            time.Time // when this one began
	guesses, openings map[string]int
}

// Join calls join, unless the address has used up its quota for that way of joining. The
// empty address may open any number of rooms.
func (q *Quota) Join(address string, way wire.Way, now time.Time, join func() (opened bool, err error)) error {
	if err := q.allow(address, way, now); err != nil {
		return err
	}
	opened, err := join()
	q.mu.Lock()
	defer q.mu.Unlock()
	if opened {
		q.openings[address]++
	}
	if way == wire.JoinCode && !errors.Is(err, lobby.ErrCode) && q.guesses[address] > 0 {
		q.guesses[address]--
	}
	return err
}

// allow counts a code as a wrong guess until it proves right, so that many at once gain nothing.
func (q *Quota) allow(address string, way wire.Way, now time.Time) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.guesses == nil || now.Sub(q.minute) >= time.Minute {
		q.minute, q.guesses, q.openings = now, map[string]int{}, map[string]int{}
	}
	switch {
	case (way == wire.JoinQuick || way == wire.JoinHost) && address != "" && q.openings[address] >= q.Limits.Openings:
		return fmt.Errorf("%w from this address; wait a minute", lobby.ErrTooManyRooms)
	case way != wire.JoinCode:
	case q.guesses[address] >= q.Limits.Guesses || len(q.guesses) >= maxGuessers:
		return wire.ErrGuesses
	default:
		q.guesses[address]++
	}
	return nil
}
