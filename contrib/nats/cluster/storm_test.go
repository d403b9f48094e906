//go:build unix && storm

package cluster

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

var (
	stormHosts   = flag.Int("storm-hosts", 6, "how many hosts the storm has")
	stormPlayers = flag.Int("storm-players", 2, "how many players it has for each host")
	stormTime    = flag.Duration("storm-time", 15*time.Second, "for how long it starts faults")
	stormSeed    = flag.Uint64("storm-seed", 1, "the seed of its schedule")
)

type faultKind string

const (
	kill      faultKind = "kill"      // and start another
	freeze    faultKind = "freeze"    // the whole process
	partition faultKind = "partition" // from NATS, but not from its players
	drain     faultKind = "drain"     // and start another
	election  faultKind = "election"  // kill a NATS server, and start it again
)

// fault begins at a time, or when the one before it in the same place is over.
type fault struct {
	kind        faultKind
	at, lasting time.Duration
}

// schedule gives each host a fault every 10 s or so. The last list is for NATS.
func schedule(seed uint64, hosts int, length time.Duration) [][]fault {
	random := rand.New(rand.NewPCG(seed, 0))
	between := func(low, high time.Duration) time.Duration {
		return low + time.Duration(random.Int64N(int64(high-low)))
	}
	var deck []faultKind // so that even a short storm has every kind
	all := make([][]fault, hosts+1)
	for i := range hosts {
		for at := between(time.Second, 12*time.Second); at < length; at += between(5*time.Second, 15*time.Second) {
			if len(deck) == 0 {
				deck = []faultKind{kill, freeze, partition, drain}
				random.Shuffle(len(deck), func(a, b int) { deck[a], deck[b] = deck[b], deck[a] })
			}
			f := fault{deck[0], at, between(time.Second/2, 6*time.Second)}
			if outlasting := DefaultConfig("").Isolation + 3*time.Second; f.kind == partition && random.IntN(6) == 0 && at+outlasting < length {
				f.lasting = outlasting
			}
			all[i], deck, at = append(all[i], f), deck[1:], at+f.lasting/2
		}
	}
	for at := between(10*time.Second, 30*time.Second); at+10*time.Second < length; at += between(30*time.Second, time.Minute) {
		all[hosts] = append(all[hosts], fault{election, at, between(2*time.Second, 10*time.Second)})
	}
	return all
}

// storm is a site with many hosts, each in a berth.
type storm struct {
	*site
	folder string
	audit  *audit

	mu     sync.Mutex
	up     map[string]*process // by URL: what a load balancer would know of
	faults map[faultKind]int
}

// berth is the place of one host after another.
type berth struct {
	*storm
	number int
	line   *line
	host   *process
}

// start tries until it has a host, as none can open while NATS has no leader.
func (b *berth) start() {
	for b.Context().Err() == nil {
		log := must(os.CreateTemp(b.folder, fmt.Sprint("host-", b.number, "-*.log")))
		p, err := launch(role{Plan: b.line.plan, Deliveries: b.folder}, log)
		_ = log.Close()
		if err == nil {
			b.mu.Lock()
			defer b.mu.Unlock()
			b.host, b.up[p.url] = p, p
			return
		}
		time.Sleep(time.Second / 2)
	}
}

func (s *storm) end(p *process, signal syscall.Signal) {
	_ = p.Process.Signal(signal)
	_ = p.Wait() // one that stops while NATS is away fails, and its rooms must then move as if it were killed
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.up, p.url)
}

func (b *berth) suffer(f fault) {
	old := b.host
	switch f.kind {
	case kill:
		b.end(old, syscall.SIGKILL)
		time.Sleep(f.lasting)
		b.start()
	case freeze:
		_ = old.Process.Signal(syscall.SIGSTOP)
		time.Sleep(f.lasting)
		_ = old.Process.Signal(syscall.SIGCONT)
	case partition:
		b.line.hold(f.lasting)
	case drain:
		_ = must(http.Get(old.url + "/drain")).Body.Close()
		b.end(old, syscall.SIGTERM)
		b.start()
	}
}

// elect kills the server whose turn it is.
func (s *storm) elect(f fault) {
	s.mu.Lock()
	number := s.faults[election] % len(s.servers)
	s.mu.Unlock()
	s.servers[number].kill()
	time.Sleep(f.lasting)
	s.servers[number] = must(launch(role{Plan: s.plan, Server: &number}, s.Output()))
	s.Cleanup(s.servers[number].kill)
}

func (s *storm) endure(faults []fault, suffer func(fault)) {
	began := time.Now()
	for _, f := range faults {
		time.Sleep(f.at - time.Since(began))
		suffer(f)
		s.mu.Lock()
		s.faults[f.kind]++
		s.mu.Unlock()
	}
}

func (s *storm) hosts() []*process {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Values(s.up))
}

func newStorm(t *testing.T) (*storm, []*berth) {
	s := &storm{folder: t.ArtifactDir()}
	s.up, s.faults = map[string]*process{}, map[faultKind]int{}
	s.site = newServers(t)
	s.audit = newAudit(t, servedBy(s.plan)(t, "racekit"))
	t.Cleanup(func() {
		for _, p := range s.hosts() {
			p.kill()
		}
	})
	var berths []*berth
	for i := range *stormHosts {
		berths = append(berths, &berth{storm: s, number: i, line: newLine(t, s.plan)})
	}
	inParallel(berths, (*berth).start)
	return s, berths
}

// Hosts suffer every fault while players race one set after another. With -artifacts, each host's log is kept.
func TestStorm(t *testing.T) {
	s, berths := newStorm(t)
	playing, lastOrders := context.WithCancel(t.Context())
	defer lastOrders()
	crowd := s.gather(playing, *stormHosts**stormPlayers)
	s.await("a room to be saved", func() bool { return s.audit.rowCount() > 0 })

	var faults sync.WaitGroup
	plan := schedule(*stormSeed, len(berths), *stormTime)
	for i, b := range berths {
		faults.Go(func() { s.endure(plan[i], b.suffer) })
	}
	faults.Go(func() { s.endure(plan[len(berths)], s.elect) })
	faults.Wait()
	t.Logf("%d hosts suffered %v", len(berths), s.faults)

	t.Logf("calm %.1f s after the last fault", s.awaitCalm().Seconds())
	lastOrders()
	visits := crowd.await()
	s.await("every room to end", func() bool {
		return len(s.audit.owners()) == 0 && !slices.ContainsFunc(s.hosts(), func(p *process) bool { return len(p.status().Rooms) > 0 })
	})
	require.Empty(t, must(checkpoints{s.audit.node}.Keys(t.Context())), "no room leaves a checkpoint behind")
	s.audit.check()
	s.checkDeliveries(visits)
}

// awaitCalm returns how long it was until a stretch began in which no room moved, and at both
// ends of which each room was running on the host that the directory names, and on no other.
func (s *storm) awaitCalm() time.Duration {
	const stretch = longLease + time.Second
	began, since, moves := time.Now(), time.Time{}, 0
	s.await("calm", func() bool {
		switch now := s.audit.moveCount(); {
		case since.IsZero() || now != moves:
			since, moves = time.Time{}, now
			if s.settled() {
				since = time.Now()
			}
		case time.Since(since) > stretch:
			return s.settled()
		}
		time.Sleep(200 * time.Millisecond)
		return false
	})
	return since.Sub(began)
}

// settled passes over the rooms that open or close while it looks.
func (s *storm) settled() bool {
	before, running := s.audit.owners(), map[string][]string{}
	for _, p := range s.hosts() {
		for _, room := range p.status().Rooms {
			running[room.ID] = append(running[room.ID], p.url)
		}
	}
	steady := 0
	for id, url := range s.audit.owners() {
		if before[id] == "" {
			continue
		} else if !slices.Equal(running[id], []string{url}) {
			return false
		}
		steady++
	}
	return steady > 0
}
