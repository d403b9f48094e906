package webtransport_test

import (
	"crypto/tls"
	"net/http"
	"strings"
	"testing"

	"github.com/quic-go/quic-go"
	"github.com/quic-go/quic-go/http3"
	wt "github.com/quic-go/webtransport-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func dialQUIC(t *testing.T, s *site) *quic.Conn {
	secure := &tls.Config{InsecureSkipVerify: true, NextProtos: []string{http3.NextProtoH3}}
	config := &quic.Config{EnableDatagrams: true, EnableStreamResetPartialDelivery: true, RequireStreamCreditRelease: true}
	link, err := quic.DialAddr(t.Context(), s.host, secure, config)
	require.NoError(t, err)
	t.Cleanup(func() { _ = link.CloseWithError(0, "") })
	return link
}

// Safari asks for no session unless the server's settings have all three.
func TestTheServerAnnouncesASessionsLimits(t *testing.T) {
	t.Parallel()
	link := dialQUIC(t, open(t, echoServer()))
	client := (&http3.Transport{EnableDatagrams: true}).NewClientConn(link)
	select {
	case <-client.ReceivedSettings():
	case <-link.Context().Done():
		t.Fatal("no settings came")
	}
	for name, id := range map[string]uint64{
		"WT_INITIAL_MAX_DATA":         0x2b61,
		"WT_INITIAL_MAX_STREAMS_UNI":  0x2b64,
		"WT_INITIAL_MAX_STREAMS_BIDI": 0x2b65,
	} {
		assert.Positive(t, client.Settings().Other[id], name)
	}
}

// A client that announces limits too turns on the session's flow control, with which the library allows more sessions.
func TestAClientWithFlowControlHasOneSessionThatLasts(t *testing.T) {
	t.Parallel()
	s := open(t, echoServer())
	transport := wt.Transport{Config: &wt.Config{MaxIncomingStreams: 1, MaxIncomingUniStreams: 1, MaxIncomingData: 16 << 10}}
	client, err := transport.NewClientConn(dialQUIC(t, s))
	require.NoError(t, err)
	_, session, err := client.Dial(t.Context(), "https://"+s.host+"/play", nil)
	require.NoError(t, err)
	stream, err := session.OpenStream()
	require.NoError(t, err)

	response, _, err := client.Dial(t.Context(), "https://"+s.host+"/play", nil)
	require.Error(t, err)
	require.NotNil(t, response, err)
	assert.Equal(t, http.StatusTooManyRequests, response.StatusCode)

	frame := "\x00\x00\x08\x00" + strings.Repeat("x", 0x800)
	for range 100 { // more than any window in either direction
		_, err := stream.Write([]byte(frame))
		require.NoError(t, err)
		expect(t, stream, frame)
	}
}
