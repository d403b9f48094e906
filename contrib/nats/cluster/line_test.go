//go:build unix && storm

package cluster

import (
	"fmt"
	"io"
	"net"
	"sync"
	"testing"
	"time"

	"github.com/racekit-go/racekit/contrib/nats/internal/embedded"
)

// line is a host's way to every NATS server. While it is held nothing passes, and nothing
// fails. What was sent meanwhile arrives afterwards, as it does when a network heals.
type line struct {
	plan embedded.Plan // with the line's own ports
	held sync.RWMutex
}

func newLine(t *testing.T, servers embedded.Plan) *line {
	l := new(line)
	for _, port := range servers.Ports {
		listener := must(net.Listen("tcp", "127.0.0.1:0"))
		t.Cleanup(func() { _ = listener.Close() })
		l.plan.Ports = append(l.plan.Ports, listener.Addr().(*net.TCPAddr).Port)
		go l.accept(listener, fmt.Sprint("127.0.0.1:", port))
	}
	return l
}

func (l *line) accept(listener net.Listener, server string) {
	for {
		near, err := listener.Accept()
		if err != nil {
			return
		}
		far, err := net.Dial("tcp", server)
		if err != nil {
			_ = near.Close()
			continue
		}
		go l.carry(near, far)
		go l.carry(far, near)
	}
}

func (l *line) carry(to io.WriteCloser, from io.Reader) {
	defer to.Close()
	buffer := make([]byte, 32<<10)
	for {
		n, err := from.Read(buffer)
		l.await()
		if _, failure := to.Write(buffer[:n]); err != nil || failure != nil {
			return
		}
	}
}

func (l *line) await() {
	l.held.RLock()
	defer l.held.RUnlock()
}

func (l *line) hold(d time.Duration) {
	l.held.Lock()
	defer l.held.Unlock()
	time.Sleep(d)
}
