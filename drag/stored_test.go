package drag_test

import (
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/drag"
	"github.com/racekit-go/racekit/internal/version"
	"github.com/racekit-go/racekit/sim"
)

// fillDistinctly gives each number in v a value that no other has, and sets each flag.
func fillDistinctly(v reflect.Value, count *int64) {
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			fillDistinctly(v.Field(i), count)
		}
	case reflect.Array:
		for i := range v.Len() {
			fillDistinctly(v.Index(i), count)
		}
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Interface: // the tree is not stored
	default:
		*count++
		v.SetInt(*count)
	}
}

func TestEverySettingIsStoredForAnyNumberOfGears(t *testing.T) {
	for gears := 1; gears <= drag.MaxGears; gears++ {
		var config, read drag.Config
		fillDistinctly(reflect.ValueOf(&config).Elem(), new(int64))
		clear(config.Car.Gearbox[gears:])
		require.NoError(t, read.UnmarshalBinary(must(config.AppendBinary(nil))))
		assert.Equal(t, config, read)
	}
}

func TestASentConfigKeepsItsRulesAndTheReceiversTree(t *testing.T) {
	read := drag.Config{Tree: fixedTree{}}
	require.NoError(t, read.UnmarshalBinary(must(drag.DefaultConfig().AppendBinary(nil))))
	assert.Equal(t, version.Newest, read.Version)
	assert.Equal(t, fixedTree{}, read.Tree)
	assert.ErrorIs(t, read.UnmarshalBinary([]byte{1}), sim.ErrCorrupt)
}

func FuzzConfig(f *testing.F) {
	f.Add(must(league().AppendBinary(nil)))
	f.Fuzz(func(t *testing.T, data []byte) {
		var config drag.Config
		if config.UnmarshalBinary(data) != nil {
			return
		}
		if _, err := drag.NewLane(config); err != nil {
			require.ErrorIs(t, err, sim.ErrInvalid)
		}
	})
}
