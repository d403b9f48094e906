package wire_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/internal/names"
	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/sim"
)

func Example() {
	ping := wire.Request{Ping: &wireform.Ping{Sent: 1000}}
	text, _ := ping.Append(nil, wire.JSON)
	packed, _ := ping.Append(nil, wire.Msgpack)
	fmt.Printf("%s\n% x\n", text, packed)
	// Output:
	// {"ping":{"sent":1000}}
	// 93 c0 c0 91 cd 03 e8
}

func TestARequestHasOnePartAtMost(t *testing.T) {
	for _, text := range []string{"", `{"ping":{},"join":{}}`, `{"ping":{"sent":1.5}}`, `{"ping":{}}x`, "\x93\x90\xc0\x90"} {
		assert.ErrorIs(t, new(wire.Request).Decode([]byte(text)), sim.ErrCorrupt, text)
	}
}

func TestErrorsKeepTheirKindAndHideWhatIsInternal(t *testing.T) {
	e := wire.ErrorOf(fmt.Errorf("lobby: %w", names.ErrTooLong))
	assert.Equal(t, "name_too_long", e.Code)
	assert.ErrorIs(t, e, names.ErrTooLong)
	assert.NotErrorIs(t, e, names.ErrEmpty)
	assert.Equal(t, wire.ErrInternal, wire.ErrorOf(errors.New("the password is wrong for db-7")))
}

type codable interface {
	Append([]byte, wire.Encoding) ([]byte, error)
	Decode([]byte) error
}

// FuzzDecode checks that whatever decodes means the same in both encodings.
func FuzzDecode(f *testing.F) {
	f.Add([]byte(`{"drive":{"course":1,"inputs":[{"number":1,"steer":-127,"nitro":true}]}}`))
	f.Add([]byte(`{"frame":{"tick":3,"cars":[{"body":{"x":-40000}}],"own":{"vehicle":"AA=="}}}`))
	f.Add([]byte(`{"frame":{"cars":[],"own":{"vehicle":""}}}`))
	f.Add([]byte{0x93, 0xc0, 0xc0, 0x91, 0xcd, 0x03, 0xe8})
	f.Add([]byte(wireform.NewPoses(nil, 1, 60, 0).Add(&wireform.Record{Car: 1, Payload: []byte("ab")})))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, pair := range [][2]codable{{new(wire.Request), new(wire.Request)}, {new(wire.Message), new(wire.Message)}} {
			if err := pair[0].Decode(data); err != nil {
				require.ErrorIs(t, err, sim.ErrCorrupt)
				continue
			}
			packed, err := pair[0].Append(nil, wire.Msgpack)
			require.NoError(t, err)
			if pair[1].Decode(packed) == nil { // an empty custom part is no part in msgpack
				first, _ := pair[0].Append(nil, wire.JSON)
				second, _ := pair[1].Append(nil, wire.JSON)
				require.Equal(t, empties.Replace(string(first)), empties.Replace(string(second)))
			}
		}
	})
}

// empties spells one way what the protocol lets be empty or null.
var empties = strings.NewReplacer("[]", "null", `"vehicle":""`, `"vehicle":null`)
