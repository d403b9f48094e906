//go:build unix

package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/sim"
)

// sample is a room's checkpoint, and the one from half a rowInterval later.
type sample struct{ row, later []byte }

// racedCheckpoints returns those of full rooms, each with players of its own and at another moment of its race.
func racedCheckpoints(rooms int) (all []sample) {
	l := rallyLobby()
	for i := range rooms {
		var tickets []lobby.Ticket
		for range 8 {
			tickets = append(tickets, must(l.Quick("rally", lobby.Player{ID: (rand.Text() + rand.Text())[:36], Name: rand.Text()[:10]})))
		}
		r := tickets[0].Room
		r.Advance(sim.TickTime, nil)
		for _, ticket := range tickets {
			must(0, r.Drop(ticket)) // so that the AI drives
		}
		after := func(ticks int) []byte {
			for range ticks {
				r.Advance(sim.TickTime, nil)
			}
			return must(r.AppendBinary(nil))
		}
		all = append(all, sample{after(6*sim.TickRate + 3*i), after(int(rowInterval / 2 / sim.TickTime))})
	}
	return all
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	must(0, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// rate runs a round of so many things again and again. The CPU time includes that of the servers.
func rate(b *testing.B, thing string, each int, round func(turn int)) {
	turn, before := 0, cpuTime()
	for b.Loop() {
		round(turn)
		turn++
	}
	things := float64(turn * each)
	b.ReportMetric(things/b.Elapsed().Seconds(), thing+"s/s")
	b.ReportMetric(float64((cpuTime()-before).Microseconds())/things, "cpu-µs/"+thing)
}

// benchHost is a node whose rooms have checkpoints that were made beforehand.
type benchHost struct {
	store    claiming
	bundlers [bundleSlots]bundler
	rooms    [bundleSlots][]string
	data     map[string]sample
}

func newBenchHost(b *testing.B, n *Node, samples []sample) *benchHost {
	h := &benchHost{store: claiming{checkpoints{n}}, data: map[string]sample{}}
	for _, sample := range samples {
		id := rand.Text()
		h.data[id], h.rooms[slotOf(id)] = sample, append(h.rooms[slotOf(id)], id)
	}
	for slot := range h.bundlers {
		h.bundlers[slot] = bundler{node: n, slot: slot, offer: func(_ context.Context, id string, take func([]byte) bool) error {
			assert.True(b, take(h.data[id].later))
			return nil
		}}
	}
	return h
}

// persist repeats a write that has timed out, as some do when NATS is given all that it can take.
func persist(b *testing.B, write func() error) {
	err := write()
	for tries := 1; tries < 10 && errors.Is(err, context.DeadlineExceeded); tries++ {
		err = write()
	}
	assert.NoError(b, err)
}

// save gives a row to one in every so many of a slot's rooms, which are others at each turn.
func (h *benchHost) save(b *testing.B, slot, turn, oneIn int) {
	for i, id := range h.rooms[slot] {
		if (i+turn)%oneIn == 0 {
			persist(b, func() error { return h.store.Save(b.Context(), id, h.data[id].row) })
		}
	}
}

// round has each host save all its rooms, a slot at a time as it does in service. One in so many rooms gets a row.
func round(b *testing.B, hosts []*benchHost, bundled bool, turn, oneIn int) {
	var group sync.WaitGroup
	for _, h := range hosts {
		group.Go(func() {
			for slot := 0; bundled && slot < bundleSlots; slot++ {
				persist(b, func() error { return h.bundlers[slot].write(b.Context()) })
			}
		})
		const writers = 4
		for first := range writers {
			group.Go(func() {
				for slot := first; slot < bundleSlots; slot += writers {
					h.save(b, slot, turn+slot, oneIn)
				}
			})
		}
	}
	group.Wait()
}

// BenchmarkCheckpoints has 84 nodes of 150 rooms save as fast as they can, on three servers that sync every write.
// An operation is one checkpoint of all 12,600 rooms. "bundled" also writes, and does not count, the row that is due
// at every tenth, and "eventful" one at every fourth. "singly" is a row for each.
// "closing" saves a new room once and deletes it.
func BenchmarkCheckpoints(b *testing.B) {
	const nodes, rooms = 84, 150
	open, samples := servers(b), racedCheckpoints(rooms)
	var hosts []*benchHost
	for range nodes {
		hosts = append(hosts, newBenchHost(b, open(b, "bench"), samples))
	}
	for range keptCheckpoints { // so that each row from now on pushes one out
		round(b, hosts, false, 0, 1)
	}
	measure := func(name string, bundled bool, oneIn int) {
		b.Run(name, func(b *testing.B) {
			rate(b, "save", nodes*rooms, func(turn int) { round(b, hosts, bundled, turn, oneIn) })
		})
	}
	measure("bundled", true, int(rowInterval/bundleInterval))
	measure("eventful", true, 4)
	measure("singly", false, 1)
	bundle := must(hosts[0].store.saves.latest(b.Context(), hosts[0].store.bundleKey(0)))
	fmt.Printf("a checkpoint is %d bytes, and %d in a bundle\n", len(samples[0].row), len(bundle.data)/len(hosts[0].rooms[0]))
	b.Run("closing", func(b *testing.B) {
		rate(b, "room", nodes, func(int) {
			inParallel(hosts, func(h *benchHost) {
				id := rand.Text()
				persist(b, func() error { return h.store.Save(b.Context(), id, samples[0].row) })
				persist(b, func() error { return h.store.Delete(b.Context(), id) })
			})
		})
	})
}

// BenchmarkDirectory has 84 nodes each write a lease, and waits until all have heard them all.
func BenchmarkDirectory(b *testing.B) {
	open, nodes := servers(b), make([]*Node, 84)
	for i := range nodes {
		nodes[i] = open(b, "bench")
	}
	rate(b, "row", len(nodes)*len(nodes), func(turn int) {
		var writers sync.WaitGroup
		epoch := uint64(turn + 1)
		for _, n := range nodes {
			writers.Go(func() {
				persist(b, func() error {
					_, err := n.directory.put(b.Context(), encode(roomKey+n.id, 0, lease{Host: n.id, Epoch: epoch, Mode: "rally"}))
					return err
				})
			})
		}
		writers.Wait()
		for _, n := range nodes {
			for _, other := range nodes {
				for n.sight(other.id).epoch < epoch && !b.Failed() {
					time.Sleep(time.Millisecond)
				}
			}
		}
	})
}
