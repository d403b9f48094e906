package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/examples/internal/clitest"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/track"
)

var binary = clitest.Binary(run)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write(t *testing.T, data []byte) string {
	file := filepath.Join(t.TempDir(), "recording")
	require.NoError(t, os.WriteFile(file, data, 0o666))
	return file
}

func TestRacesAndMatchesVerifyAndDamageDoesNot(t *testing.T) {
	assert.Contains(t, binary.Output(t), "is verified")
	r := must(race.New(race.DefaultConfig(), must(track.DefaultTiles().Generate(1)),
		[]race.Entry{{Name: "a", Human: true, Vehicle: must(physics.NewTruck(physics.DefaultTruckConfig()))}}))
	require.NoError(t, r.Record())
	r.Step(nil)
	replay := must(must(r.Replay()).AppendBinary(nil))
	assert.Equal(t, verdict{OK: true, Hash: r.Hash().String()}, clitest.JSON[verdict](t, binary, write(t, replay)))

	require.NoError(t, r.SetControl(0, race.Remote))
	for cause, data := range map[string][]byte{
		"truncated": must(read(""))[:500], "not a racekit file": []byte("hello"), "not verified": must(must(r.Replay()).AppendBinary(nil)),
	} {
		status, out, problem := binary.Run("-json", write(t, data))
		assert.Equal(t, 1, status)
		assert.Contains(t, out, `"ok":false`)
		assert.Contains(t, problem, cause)
	}
}
