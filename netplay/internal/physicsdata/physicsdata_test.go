package physicsdata_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/vmihailenco/msgpack/v5"

	"github.com/racekit-go/racekit/drag"
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/netplay/internal/physicsdata"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/track"
)

func unpack(t *testing.T, data []byte) (value any) {
	require.NoError(t, msgpack.Unmarshal(data, &value))
	return value
}

// requireNoNewField checks that today's value is the released one, but for fields left off the end of an array.
// The last release's own client refuses a struct that is longer than it knows.
func requireNoNewField(t *testing.T, released, today any) {
	fields, isArray := today.([]any)
	if !isArray {
		require.Equal(t, released, today)
		return
	}
	known, _ := released.([]any)
	require.LessOrEqual(t, len(fields), len(known))
	for i, field := range fields {
		requireNoNewField(t, known[i], field)
	}
}

func TestAClientPredictsFromWhatAReleasedServerSends(t *testing.T) {
	paths, err := filepath.Glob("../../../internal/compat/testdata/v*/predict-*.exchange")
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
					layout, err := physicsdata.ReadLayout(m.Course.Physics)
					require.NoError(t, err)
					road, err := track.New(layout)
					require.NoError(t, err)
					setup, err := physicsdata.ReadSetup(m.Course.Physics, road)
					require.NoError(t, err)
					requireNoNewField(t, unpack(t, m.Course.Physics), unpack(t, physicsdata.AppendCourse(nil, setup)))
					own, err = physics.Build(setup.Models[0].Kind, setup.Models[0].Settings)
					require.NoError(t, err)
				case m.Frame != nil && m.Frame.Own != nil:
					var sent physicsdata.Own
					require.NoError(t, codec.Decode(m.Frame.Own.Vehicle, &sent))
					require.NoError(t, own.UnmarshalBinary(sent.State))
					predicted = true
				case m.State != nil && m.State.Match != nil && m.State.Match.Phase != "waiting":
					config, err := physicsdata.ReadDrag(m.State.Match.Physics)
					require.NoError(t, err)
					_, err = drag.NewLane(*config)
					require.NoError(t, err)
					predicted = true
				}
			}
			require.True(t, predicted)
		})
	}
}
