package server

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// orders say when a server is to drain, and when to stop. An order to stop ends both contexts.
type orders struct {
	drain, stop context.Context
	stopNow     context.CancelFunc
	signals     chan os.Signal
}

// listenForSignals takes a first SIGTERM as the order to drain, and any other signal as the order to stop.
// A signal after that is the system's to handle, and so ends the process.
func listenForSignals(ctx context.Context) *orders {
	o := &orders{signals: make(chan os.Signal, 2)}
	o.stop, o.stopNow = context.WithCancel(ctx)
	var beginDrain context.CancelFunc
	o.drain, beginDrain = context.WithCancel(o.stop)
	signal.Notify(o.signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		defer beginDrain()
		for o.stop.Err() == nil {
			select {
			case <-o.stop.Done():
			case received := <-o.signals:
				if received == syscall.SIGTERM && o.drain.Err() == nil {
					beginDrain()
				} else {
					o.close()
				}
			}
		}
	}()
	return o
}

func (o *orders) close() {
	signal.Stop(o.signals)
	o.stopNow()
}
