package session_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/netplay/session"
	"github.com/racekit-go/racekit/netplay/wire"
)

func TestAGateAllowsThreeSecondsOfRequestsAtOnce(t *testing.T) {
	hello, ping := []byte(`{"hello":{"version":2}}`), []byte(`{"ping":{"sent":1}}`)
	start := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	for _, rate := range []int{30, 100, 777} {
		// A hello counts as ten, and however long a client rests it saves up only the burst.
		for rest, want := range map[time.Duration]int{0: 3*rate - 10, time.Hour: 3 * rate} {
			var r wire.Request
			gate := session.Gate{Rate: rate}
			require.Nil(t, gate.Admit(&r, hello, start))
			for range want {
				require.Nil(t, gate.Admit(&r, ping, start.Add(rest)))
			}
			refusal := gate.Admit(&r, ping, start.Add(rest))
			require.NotNil(t, refusal)
			assert.Equal(t, wire.ErrFlood.Code, refusal.Code)
		}
	}
	assert.NotNil(t, new(session.Gate).Admit(new(wire.Request), hello, start), "a gate with no rate admits nothing")
}

var (
	helloJSON = []byte(`{"hello":{"version":2}}`)
	pingJSON  = []byte(`{"ping":{}}`)
)

// pingsAdmitted returns how many pings a gate takes at one moment, before it calls them a flood.
func pingsAdmitted(t *testing.T, gate *session.Gate, now time.Time) int {
	const most = 10_000
	for admitted := range most {
		refusal := gate.Admit(&wire.Request{}, pingJSON, now)
		if refusal != nil {
			require.ErrorIs(t, refusal, wire.ErrFlood)
			return admitted
		}
	}
	return most
}

func TestAGatesBurstIsThreeSecondsWorthUnlessItIsSet(t *testing.T) {
	for _, rate := range []int{30, 100, 777} {
		for burst, want := range map[int]int{0: 3 * rate, 64: 64} {
			gate, now := session.Gate{Rate: rate, Burst: burst}, time.Unix(0, 0)
			require.Nil(t, gate.Admit(&wire.Request{}, helloJSON, now))
			assert.Equal(t, want, pingsAdmitted(t, &gate, now.Add(time.Second)))
		}
	}
}

func TestARestartedGateWantsAHelloAndKeepsItsCount(t *testing.T) {
	gate, now := session.Gate{Rate: 100}, time.Unix(0, 0)
	require.Nil(t, gate.Admit(&wire.Request{}, helloJSON, now))
	gate.Restart()
	require.NotNil(t, gate.Admit(&wire.Request{}, pingJSON, now))
	require.Nil(t, gate.Admit(&wire.Request{}, helloJSON, now))
	assert.Equal(t, 300-10-1-10, pingsAdmitted(t, &gate, now))
}
