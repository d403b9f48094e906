package netplay_test

import (
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/netplay/wire"
)

func TestAClientOfAnotherProtocolIsToldWhichSideToUpdate(t *testing.T) {
	for hello, text := range map[string]string{
		`{"hello":{"version":1,"player":"a"}}`:             "the client speaks protocol 1 and the server protocol 2: update the client",
		"\x95\xc0\xc0\xc0\xc0\x93\x01\xa1a\xc3":            "the client speaks protocol 1 and the server protocol 2: update the client",
		"\x95\xc0\xc0\xc0\xc0\x96\x03\xa0\xc3\xc3\xc3\x07": "the client speaks protocol 3 and the server protocol 2: update the server",
	} {
		synctest.Test(t, func(t *testing.T) {
			r := raw{t, newWorld(t, 1, nil).direct("")}
			require.NoError(t, r.Write([]byte(hello)))
			assert.Equal(t, wire.Error{Code: "version", Text: text, Fatal: true}, *r.refusal())
			_, err := r.Read()
			assert.Error(t, err, "the connection is closed")
		})
	}
}

func TestAHostIgnoresRequestsAndFieldsThatItDoesNotKnow(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := raw{t, newWorld(t, 1, nil).direct("")}
		for _, request := range []string{
			`{"hello":{"version":2,"later":1}}`, `{"later":{}}`,
			`{"join":{"way":"host","mode":"rally","later":[]}}`, `{"later":{}}`,
			`{"command":{"kind":"slot","slot":3,"on":true,"later":"x"}}`,
		} {
			require.NoError(t, r.Write([]byte(request)))
		}
		r.await(func(m *wire.Message) bool {
			require.Nil(t, m.Error)
			return m.State != nil && m.State.Seats[3].Occupant == "bot"
		})
	})
}
