package physicsdata_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/drag"
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/netplay/internal/physicsdata"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/track"
)

// unchanged decodes what a release sent, and checks that it is still written so, or that release's client could not read it.
func unchanged[T any](t *testing.T, sent []byte) (v T) {
	require.NoError(t, codec.Decode(sent, &v))
	today, err := codec.Append(nil, &v)
	require.NoError(t, err)
	require.Equal(t, sent, today)
	return v
}

func TestWhatAReleasedClientPredictsFromIsUnchanged(t *testing.T) {
	paths, err := filepath.Glob("../../../internal/compat/testdata/*/predict-*.exchange")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			exchange, err := os.ReadFile(path)
			require.NoError(t, err)
			var own physics.Vehicle
			predicted := false
			for line := range strings.Lines(string(exchange)) {
				parts := strings.Split(line, "\t")
				if parts[0] != "<" {
					continue
				}
				var m wire.Message
				require.NoError(t, m.Decode([]byte(parts[1])))
				switch {
				case m.Course != nil:
					course := unchanged[physicsdata.Course](t, m.Course.Physics)
					_, err = track.New(course.Layout)
					require.NoError(t, err)
					own, err = physics.Build(course.Vehicles[0].Kind, course.Vehicles[0].Settings)
					require.NoError(t, err)
				case m.Frame != nil && m.Frame.Own != nil:
					state := unchanged[physicsdata.Own](t, m.Frame.Own.Vehicle).State
					require.NoError(t, own.UnmarshalBinary(state))
					today, err := own.AppendBinary(nil)
					require.NoError(t, err)
					require.Equal(t, state, today)
					predicted = true
				case m.State != nil && m.State.Match != nil && m.State.Match.Phase != "waiting":
					_, err = drag.NewLane(unchanged[drag.Config](t, m.State.Match.Physics))
					require.NoError(t, err)
					predicted = true
				}
			}
			require.True(t, predicted)
		})
	}
}
