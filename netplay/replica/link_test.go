package replica_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/netplay/replica"
	"github.com/racekit-go/racekit/netplay/wire"
)

func TestAJoinOfItsOwnThatArrivesLateDoesNotCostAClientItsSeat(t *testing.T) {
	seated := must((&wire.Message{Seated: &wireform.Seated{Token: "t"}}).Append(nil, wire.Msgpack))
	replaced := must((&wire.Message{Error: wire.ErrReplaced}).Append(nil, wire.Msgpack))
	for name, c := range map[string]struct {
		givenUp  int           // connections, each with its join unanswered
		later    time.Duration // until the seat is taken
		returned int           // how many times the client takes it back
	}{
		"another tab":            {0, time.Second, 0},
		"one late join":          {1, time.Second, 1},
		"two late joins":         {2, time.Second, 2},
		"another tab much later": {1, time.Minute, 0},
	} {
		r, now := must(replica.New(replica.DefaultConfig("here"))), time.Duration(0)
		connect := func() {
			for task := r.Next(); task.Kind != replica.Dial; task = r.Next() {
				now += ms
				r.Advance(now)
			}
			r.Opened(now, "", false)
		}
		require.NoError(t, r.Join(wire.Join{Way: wire.JoinToken, Token: "t"}))
		for range c.givenUp {
			connect()
			r.Lost(now, nil)
		}
		returned := -1
		for r.Err() == nil && returned < 5 {
			returned++
			connect()
			r.Receive(now, seated)
			now += c.later
			r.Receive(now, replaced)
		}
		assert.Equal(t, c.returned, returned, name)
		assert.ErrorIs(t, r.Err(), wire.ErrReplaced, name)
	}
}
