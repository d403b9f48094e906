package cluster

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// ledger is a stream used as a table, with a subject for each key. It differs from a NATS
// key-value bucket in reading from the stream's leader, and so never from the past.
type ledger struct {
	js     jetstream.JetStream
	stream jetstream.Stream
	prefix string
}

// row is a key's value. One that was never written, or has expired, has revision 0.
type row struct {
	key      string
	revision uint64
	header   nats.Header
	data     []byte
}

// errConflict is a write that did not follow the key's latest revision.
var errConflict = errors.New("another host wrote first")

// callTime bounds one exchange with NATS, as a server that has just died never answers.
const callTime = 3 * time.Second

// openLedger leaves a stream that exists as it is, since an operator may have tuned it.
func openLedger(ctx context.Context, js jetstream.JetStream, c Config, name string, config jetstream.StreamConfig) (*ledger, error) {
	l := &ledger{js: js, prefix: c.Name + "." + name + "."}
	config.Name, config.Subjects, config.Replicas = c.Name+"_"+name, []string{l.prefix + ">"}, c.Replicas
	var err error
	if l.stream, err = js.Stream(ctx, config.Name); errors.Is(err, jetstream.ErrStreamNotFound) {
		l.stream, err = js.CreateStream(ctx, config)
	}
	if err != nil {
		return nil, fmt.Errorf("cluster: opening the stream %s: %w", config.Name, err)
	}
	return l, nil
}

// escape makes any text one token of a subject.
func escape(text string) string { return "=" + base64.RawURLEncoding.EncodeToString([]byte(text)) }

func unescape(token string) (string, error) {
	text, err := base64.RawURLEncoding.DecodeString(strings.TrimPrefix(token, "="))
	return string(text), err
}

func (l *ledger) call(ctx context.Context, do func(context.Context) error) error {
	if !l.js.Conn().IsConnected() { // or the request would wait in a buffer, and arrive long after its time
		return nats.ErrDisconnected
	}
	ctx, cancel := context.WithTimeout(ctx, callTime)
	defer cancel()
	return do(ctx)
}

func (l *ledger) read(ctx context.Context, get func(context.Context) (*jetstream.RawStreamMsg, error)) (r row, err error) {
	err = l.call(ctx, func(ctx context.Context) error {
		m, err := get(ctx)
		if err == nil {
			r = row{strings.TrimPrefix(m.Subject, l.prefix), m.Sequence, m.Header, m.Data}
		} else if errors.Is(err, jetstream.ErrMsgNotFound) {
			return nil
		}
		return err
	})
	return r, err
}

func (l *ledger) latest(ctx context.Context, key string) (row, error) {
	return l.read(ctx, func(ctx context.Context) (*jetstream.RawStreamMsg, error) {
		return l.stream.GetLastMsgForSubject(ctx, l.prefix+key)
	})
}

func (l *ledger) at(ctx context.Context, revision uint64) (row, error) {
	return l.read(ctx, func(ctx context.Context) (*jetstream.RawStreamMsg, error) { return l.stream.GetMsg(ctx, revision) })
}

// put writes a row whatever the key holds, and returns its revision.
func (l *ledger) put(ctx context.Context, r row, options ...jetstream.PublishOpt) (revision uint64, err error) {
	err = l.call(ctx, func(ctx context.Context) error {
		ack, err := l.js.PublishMsg(ctx, &nats.Msg{Subject: l.prefix + r.key, Header: r.header, Data: r.data}, options...)
		if err == nil {
			revision = ack.Sequence
		}
		return err
	})
	if refusal, ok := errors.AsType[*jetstream.APIError](err); ok &&
		(refusal.ErrorCode == jetstream.JSErrCodeStreamWrongLastSequence || refusal.ErrorCode == jetstream.JSErrCodeStreamWrongLastSequenceConstant) {
		return 0, errConflict
	}
	return revision, err
}

// swap writes a row only if its revision is still the key's latest.
func (l *ledger) swap(ctx context.Context, r row, options ...jetstream.PublishOpt) (uint64, error) {
	return l.put(ctx, r, append(options, jetstream.WithExpectLastSequencePerSubject(r.revision))...)
}

// keys returns what follows the prefix in each key that has it, in no order.
func (l *ledger) keys(ctx context.Context, prefix string) (rests []string, err error) {
	err = l.call(ctx, func(ctx context.Context) error {
		info, err := l.stream.Info(ctx, jetstream.WithSubjectFilter(l.prefix+prefix+">"))
		if err == nil {
			for subject := range info.State.Subjects {
				rests = append(rests, strings.TrimPrefix(subject, l.prefix+prefix))
			}
		}
		return err
	})
	return rests, err
}
