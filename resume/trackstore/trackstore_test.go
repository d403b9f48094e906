package trackstore_test

import (
	"context"
	"errors"
	"io/fs"
	"runtime"
	"strings"
	"sync"
	"testing"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/resume/filestore"
	"github.com/racekit-go/racekit/resume/memstore"
	"github.com/racekit-go/racekit/resume/trackstore"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var stunts = sync.OnceValue(func() *track.Track { return must(track.Stunts{}.Generate(1)) })

// variant is another track on the same mesh.
func variant(split float64) *track.Track {
	layout := stunts().Layout()
	layout.Splits = []float64{split}
	return must(track.NewOn(layout, stunts().Mesh()))
}

func TestALaterProcessGetsOneCopyOfEachTrackAndMesh(t *testing.T) {
	folder := must(filestore.Open(t.TempDir()))
	defer folder.Close()
	roads, ids := []*track.Track{stunts(), variant(100), must(track.DefaultTiles().Generate(1))}, []string{}
	for _, road := range roads {
		ids = append(ids, must(trackstore.New(folder).Put(t.Context(), road)))
		assert.Equal(t, ids[len(ids)-1], must(trackstore.New(folder).Put(t.Context(), road)))
	}
	keys := must(folder.Keys(t.Context()))
	assert.Len(t, keys, 4, "three layouts and one mesh")
	assert.Len(t, must(folder.Load(t.Context(), keys[0])), 1, "putting it again stores nothing")

	later, got := trackstore.New(folder), make([]*track.Track, 4*len(ids))
	var group sync.WaitGroup
	for i := range got {
		group.Go(func() { got[i] = must(later.Get(t.Context(), ids[i%len(ids)])) })
	}
	group.Wait()
	for i, road := range got {
		assert.Equal(t, roads[i%len(ids)].Layout(), road.Layout())
		assert.True(t, road == got[i%len(ids)])
	}
	assert.True(t, got[0].Mesh() == got[1].Mesh())
}

func TestATrackLeavesMemoryOnlyWhenNothingUsesIt(t *testing.T) {
	tracks := trackstore.New(nil)
	used := variant(1)
	usedID, unusedID := must(tracks.Put(t.Context(), used)), must(tracks.Put(t.Context(), variant(2)))
	unused := weak.Make(must(tracks.Get(t.Context(), unusedID)))
	for i := range 10 {
		must(tracks.Put(t.Context(), variant(float64(10+i))))
	}
	runtime.GC()
	assert.True(t, unused.Value() == nil)
	assert.True(t, used == must(tracks.Get(t.Context(), usedID)))
	assert.Equal(t, []float64{2}, must(tracks.Get(t.Context(), unusedID)).Layout().Splits)
}

func TestWhatIsMissingOrDamagedIsNamedAndCanBeMended(t *testing.T) {
	bytes, ctx := new(memstore.Store), t.Context()
	id := must(trackstore.New(bytes).Put(ctx, stunts()))
	get := func(id string) error {
		_, err := trackstore.New(bytes).Get(ctx, id)
		return err
	}
	assert.ErrorIs(t, get(strings.Repeat("0", 64)), fs.ErrNotExist)
	assert.ErrorIs(t, get("../"+id[3:]), sim.ErrInvalid)

	other := new(memstore.Store)
	must(trackstore.New(other).Put(ctx, must(track.Stunts{}.Generate(2))))
	for i, key := range must(bytes.Keys(ctx)) {
		another := must(other.Load(ctx, must(other.Keys(ctx))[i]))[0]
		for _, wrong := range [][]byte{another, another[:100], {}} {
			require.NoError(t, errors.Join(bytes.Delete(ctx, key), bytes.Save(ctx, key, wrong)))
			assert.ErrorIs(t, get(id), sim.ErrCorrupt)
			assert.ErrorContains(t, get(id), key)
		}
		must(trackstore.New(bytes).Put(ctx, stunts()))
		assert.NoError(t, get(id))
	}
}

type fullDisk struct {
	memstore.Store
	full bool
}

func (d *fullDisk) Save(ctx context.Context, key string, data []byte) error {
	if d.full {
		return errors.New("the disk is full")
	}
	return d.Store.Save(ctx, key, data)
}

func TestAPutThatFailedIsNotTakenForDone(t *testing.T) {
	disk := &fullDisk{full: true}
	tracks := trackstore.New(disk)
	_, err := tracks.Put(t.Context(), stunts())
	require.ErrorContains(t, err, "the disk is full")
	disk.full = false
	_, err = trackstore.New(disk).Get(t.Context(), must(tracks.Put(t.Context(), stunts())))
	assert.NoError(t, err)
}

// Studios keep ids, so they never change.
func TestTheIDOfALayoutIsPinned(t *testing.T) {
	route := &track.Route{Line: []track.RoutePoint{{Width: 10}, {Pos: sim.Vec3{X: 100}}, {Pos: sim.Vec3{X: 100, Y: 100}}, {Pos: sim.Vec3{Y: 100}}}}
	assert.Equal(t, "d31012d8b3e69502bc67b8a48f389cdbaca36989ca2c43c41e6e16728ac97fde", must(trackstore.New(nil).Put(t.Context(), must(track.New(track.Layout{Route: route})))))
}

func FuzzGet(f *testing.F) {
	sound := new(memstore.Store)
	id := must(trackstore.New(sound).Put(f.Context(), must(track.DefaultTiles().Generate(1))))
	f.Add(must(sound.Load(f.Context(), "track/"+id))[0])
	f.Fuzz(func(t *testing.T, data []byte) {
		bytes := new(memstore.Store)
		require.NoError(t, bytes.Save(t.Context(), "track/"+id, data))
		if road, err := trackstore.New(bytes).Get(t.Context(), id); err == nil {
			assert.Equal(t, id, must(trackstore.New(nil).Put(t.Context(), road)))
		}
	})
}
