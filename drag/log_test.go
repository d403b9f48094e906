package drag_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/racekit-go/racekit/drag"
	"github.com/racekit-go/racekit/internal/codec/codectest"
	"github.com/racekit-go/racekit/internal/version"
	"github.com/racekit-go/racekit/sim"
)

func played(seed uint64) *drag.Match {
	m := newMatch(seed, "BBB", nil)
	m.Advance(time.Hour, nil)
	return m
}

func TestAnyMatchRestoresExactlyAndItsLogVerifies(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		seed := rapid.Uint64().Draw(t, "seed")
		whole, pieces := newMatch(seed, "PPPB", nil), newMatch(seed, "PPPB", nil)
		lane := rapid.IntRange(0, 2)
		both := func(command func(*drag.Match) error) { require.Equal(t, command(whole), command(pieces)) }
		t.Repeat(map[string]func(*rapid.T){
			"wait": func(t *rapid.T) {
				d := time.Duration(rapid.IntRange(0, 6_000_000).Draw(t, "µs")) * time.Microsecond
				require.Equal(t, whole.Advance(d, nil), pieces.Advance(d-d/3, pieces.Advance(d/3, nil)))
			},
			"press": func(t *rapid.T) {
				v, n := view(whole), lane.Draw(t, "lane")
				p := drag.Press{At: v.Lanes[n].Dash.Now + time.Duration(rapid.IntRange(-500, 50).Draw(t, "ms"))*ms, Action: drag.Action(rapid.IntRange(0, 3).Draw(t, "action"))}
				both(func(m *drag.Match) error {
					_, err := m.Press(n, v.Staging, p)
					return err
				})
			},
			"mishap": func(t *rapid.T) {
				n, on, kind := lane.Draw(t, "lane"), rapid.Bool().Draw(t, "on"), rapid.IntRange(0, 9).Draw(t, "kind")
				both(func(m *drag.Match) error {
					switch kind {
					case 8:
						return m.SetHeld(on)
					case 9:
						return m.Resign(n)
					}
					return m.SetAway(n, on)
				})
			},
			"restore": func(t *rapid.T) {
				saved := must(pieces.AppendBinary(nil))
				pieces = newMatch(0, "PPPB", nil)
				require.NoError(t, pieces.UnmarshalBinary(saved))
			},
			"": func(t *rapid.T) { require.Equal(t, view(whole), view(pieces)) },
		})
		require.Equal(t, whole.Advance(time.Hour, nil), pieces.Advance(time.Hour, nil))
		require.Equal(t, drag.Over, whole.Phase(), "left alone, a match ends")

		var log drag.Log
		require.NoError(t, log.UnmarshalBinary(must(pieces.Log().AppendBinary(nil))))
		require.NoError(t, log.Verify())
		require.Equal(t, whole.Log().Hash(), log.Hash())
	})
}

func TestALogWhoseInputsDoNotGiveItsResultsIsCaught(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		log := played(rapid.Uint64().Draw(t, "seed")).Log()
		run := &log.Runs[rapid.IntRange(0, 2).Draw(t, "run")]
		r := &run.Lanes[rapid.IntRange(0, 2).Draw(t, "lane")]
		forgeries := []func(){
			func() { r.Slip.ET -= ms }, func() { r.Slip.Reaction++ }, func() { r.Slip.TrapSpeed += 1e-6 }, func() { r.Slip.Feet330 = 0 },
			func() { r.Points++ }, func() { r.Place-- }, func() { r.Margin++ }, func() { r.Presses = r.Presses[:3] },
			func() { run.Lights.Green += ms }, func() { run.Lanes = run.Lanes[1:] }, func() { log.Runs = log.Runs[:2] },
			func() { log.Standings[2].Points++ }, func() { log.Standings[0].Out = true }, func() { log.Outcome = drag.Abandoned },
			func() { log.Config.Car.Mass += 10 },
		}
		forgeries[rapid.IntRange(0, len(forgeries)-1).Draw(t, "forgery")]()
		require.ErrorIs(t, log.Verify(), sim.ErrDiverged)
	})
}

func TestVerifyNamesTheFirstDifference(t *testing.T) {
	log := played(1).Log()
	log.Runs[1].Lanes[2].Slip.ET = 10 * time.Second
	log.Runs[2].Lanes[0].Points = 9
	assert.ErrorContains(t, log.Verify(), "run 2, lane 2: the ET in ms is logged as 10000, but the presses give 11")
}

func TestDamagedLogsAndSavesAreRefused(t *testing.T) {
	m := played(1)
	for data, read := range map[string]func([]byte) error{
		string(must(m.Log().AppendBinary(nil))): new(drag.Log).UnmarshalBinary,
		string(must(m.AppendBinary(nil))):       m.UnmarshalBinary,
	} {
		for i := range data {
			require.ErrorIs(t, read([]byte(data[:i])), sim.ErrCorrupt)
			garbled := []byte(data)
			garbled[i] ^= 0x40
			require.ErrorIs(t, read(garbled), sim.ErrCorrupt)
		}
		require.ErrorIs(t, read(append([]byte(data), make([]byte, 16<<20)...)), sim.ErrCorrupt)
	}
	log := m.Log()
	log.Runs[0].Lanes[0].Lane = 7
	require.ErrorIs(t, new(drag.Log).UnmarshalBinary(must(log.AppendBinary(nil))), sim.ErrCorrupt)
	require.ErrorIs(t, newMatch(1, "PBB", nil).UnmarshalBinary(must(m.AppendBinary(nil))), sim.ErrMismatch)
}

func FuzzLog(f *testing.F) {
	f.Add(must(played(1).Log().AppendBinary(nil)))
	f.Fuzz(func(t *testing.T, data []byte) {
		var log drag.Log
		if err := log.UnmarshalBinary(codectest.Reseal(data)); err == nil {
			if err := log.Verify(); err != nil {
				require.ErrorIs(t, err, sim.ErrDiverged)
			}
		}
	})
}

func TestPinnedMatches(t *testing.T) {
	for rules, want := range map[int]string{version.Two: "eac3d5db85eb31e4", version.Three: "8e9416f97097819b"} {
		config := drag.DefaultConfig()
		config.Version = rules
		var hash sim.Hash
		for seed := range uint64(20) {
			m := must(drag.New(config, seed, []drag.Entry{{Name: "a"}, {Name: "b"}, {Name: "c"}}))
			m.Advance(time.Hour, nil)
			hash = hash.Uint(uint64(m.Log().Hash())).Text(string(must(m.Log().AppendBinary(nil))))
		}
		assert.Equal(t, want, hash.String(), "rules version %d", rules)
	}
}
