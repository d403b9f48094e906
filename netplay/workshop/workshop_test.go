package workshop_test

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/workshop"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/resume/memstore"
	"github.com/racekit-go/racekit/resume/trackstore"
	boards "github.com/racekit-go/racekit/scoring/memstore"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track/roadfile"
)

var (
	ann, bob = lobby.Player{ID: "1", Name: "Ann"}, lobby.Player{ID: "2", Name: "Bob"}
	rigid    = raceset.RigidConfig(physics.SportsCar())
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newShop(set raceset.Config) *workshop.Workshop {
	shop := must(workshop.New(trackstore.New(nil), new(boards.Keyed), set))
	shop.Interval = 0
	return shop
}

func upload(shop *workshop.Workshop, by lobby.Player, name, file string) (lobby.Track, error) {
	return shop.Upload(context.Background(), by, name, strings.NewReader(file), roadfile.Options{})
}

// ring writes the points of a circle in a format.
func ring(radius float64, format, between string) string {
	var points []string
	for i := range 40 {
		sin, cos := math.Sincos(float64(i) * math.Pi / 20)
		points = append(points, fmt.Sprintf(format, radius*cos, radius*sin))
	}
	return strings.Join(points, between)
}

func csv(radius float64) string { return "x,y\n" + ring(radius, "%.2f,%.2f", "\n") }

func world(mesh string) string {
	return fmt.Sprintf(`{"up": "z", "mesh": %q, "line": [%s]}`, mesh, ring(100, "[%.2f, %.2f, 0, 12]", ","))
}

const (
	floor = "v -200 -200 0\nv 200 -200 0\nv 200 200 0\nv -200 200 0\nf -4 -3 -2 -1\n"
	// wall stands across the ring, a quarter of the way round.
	wall = "v 0 10 0\nv 0 200 0\nv 0 200 20\nv 0 10 20\nf -4 -3 -2 -1\n"
)

func zipOf(namesAndContents ...string) string {
	var b bytes.Buffer
	z := zip.NewWriter(&b)
	for i := 0; i < len(namesAndContents); i += 2 {
		must(must(z.Create(namesAndContents[i])).Write([]byte(namesAndContents[i+1])))
	}
	return must(&b, z.Close()).String()
}

// ground is the corners of two triangles, with y up.
func ground() string {
	corners := []float32{-200, 0, -200, 200, 0, -200, 200, 0, 200, -200, 0, -200, 200, 0, 200, -200, 0, 200}
	return string(must(binary.Append(nil, binary.LittleEndian, corners)))
}

// gltf is a ring on some copies of that ground. With no URI it is for a GLB.
func gltf(uri string, copies int) string {
	nodes := strings.Split(ring(100, `"translation": [%.2f, 0, %.2f]}`, "\n"), "\n")
	for i := range nodes {
		nodes[i] = fmt.Sprintf(`{"name": "route_line.%03d", %s`, i+1, nodes[i])
	}
	for range copies {
		nodes = append(nodes, `{"mesh": 0}`)
	}
	roots := make([]string, len(nodes))
	for i := range roots {
		roots[i] = fmt.Sprint(i)
	}
	return fmt.Sprintf(`{"asset": {"version": "2.0"}, "scenes": [{"nodes": [%s]}], "nodes": [%s], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
		"accessors": [{"bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3"}], "bufferViews": [{"buffer": 0, "byteLength": 72}],
		"buffers": [{"uri": %q, "byteLength": 72}]}`, strings.Join(roots, ","), strings.Join(nodes, ","), uri)
}

func glb(text string) string {
	sized := func(size int) string { return string(binary.LittleEndian.AppendUint32(nil, uint32(size))) }
	chunks := sized(len(text)) + "JSON" + text + sized(len(ground())) + "BIN\x00" + ground()
	return "glTF" + sized(2) + sized(12+len(chunks)) + chunks
}

// samples has each of four tracks in several kinds of file.
func samples() [][]string {
	return [][]string{
		{csv(100), "\ufeff" + strings.ReplaceAll(csv(100), "\n", "\r\n"), zipOf("Ring.CSV", csv(100))},
		{
			`<gpx><trk><trkseg>` + strings.ReplaceAll(ring(1000, `<trkpt lon="%.0fe-6" lat="%.0fe-6"/>`, ""), `"-0e`, `"0e`) + `</trkseg></trk></gpx>`,
			`{"type": "LineString", "coordinates": [` + ring(1000, "[%.0fe-6, %.0fe-6]", ",") + `]}`,
		},
		{
			zipOf("w.json", world("t.obj"), "t.obj", floor),
			zipOf(`My ring\w.json`, world("parts/T.obj"), `My ring\parts\t.OBJ`, floor, "__MACOSX/My ring/._w.json", "junk"),
		},
		{glb(gltf("", 1)), gltf("data:application/octet-stream;base64,"+base64.StdEncoding.EncodeToString([]byte(ground())), 1), zipOf("r.gltf", gltf("r.bin", 1), "r.bin", ground())},
	}
}

func TestEveryKindOfFileGivesOneTrackThatStaysItsFirstAuthors(t *testing.T) {
	shop := newShop(rigid)
	var all []lobby.Track
	for i, files := range samples() {
		first, err := upload(shop, ann, "  Ann's\u202e <ring> ", files[0])
		require.NoError(t, err, "track %d", i)
		assert.Equal(t, lobby.Track{ID: first.ID, Name: "Ann's <ring>", Author: "Ann"}, first)
		for k, file := range files[1:] {
			again, err := upload(shop, bob, "Mine", file)
			assert.NoError(t, err, "track %d, file %d", i, k+1)
			assert.Equal(t, first, again)
		}
		_, author, err := shop.Describe(t.Context(), first.ID)
		assert.Equal(t, ann, must(author, err))
		assert.InDelta(t, 660, must(shop.Get(t.Context(), first.ID)).Length(), 45)
		all = append(all, first)
	}
	assert.ElementsMatch(t, all, append(must(shop.List(t.Context(), 0, 3)), must(shop.List(t.Context(), 3, 3))...))
}

func TestARefusalSaysWhatIsWrongAndWhere(t *testing.T) {
	// A track that would be accepted if the server were to read it.
	outside := filepath.Join(t.TempDir(), "t.obj")
	require.NoError(t, os.WriteFile(outside, []byte(floor), 0o600))
	t.Chdir(filepath.Dir(outside))
	shop := newShop(rigid)
	shop.MaxBytes = 4 << 20
	many := make([]string, 2002)
	for cause, files := range map[string][]string{
		`in \d+ tries it never gets past 15\d m of 628 m from the start, at \[\d\.\d, (9|10)\d\.\d, 0\.0\]`: {zipOf("w.json", world("t.obj"), "t.obj", floor+wall)},
		`line 3`:                            {"x,y\n0,0\n1,north\n" + ring(100, "%.2f,%.2f", "\n")},
		`point 2 of the line`:               {`{"up": "z", "line": [[0, 0, 0], [1, 2]]}`},
		`upload both in a zip`:              {world("t.obj"), world("the upload"), gltf("t.obj", 1), glb(gltf("t.obj", 1))},
		`the zip has no file "t.obj"`:       {zipOf("w.json", world("t.obj"))},
		`in or below the same folder`:       {world(outside), zipOf("a/w.json", world("../t.obj"), "t.obj", floor), gltf("file:///t.obj", 1), world("https://tracks.invalid/t.obj")},
		`has no mesh`:                       {world("")},
		`an OBJ file has no route`:          {floor},
		`must hold one track`:               {zipOf("a.csv", csv(100), "b.csv", csv(110))},
		`no world file`:                     {zipOf("t.obj", floor)},
		`zip is damaged`:                    {zipOf("a.csv", csv(100))[:100]},
		`more than 1000 files`:              {zipOf(many...)},
		`file is over 4194304 bytes`:        {strings.Repeat(" ", 4<<20+1)},
		`unpacks to over 4194304 bytes`:     {zipOf("w.json", world("t.obj"), "t.obj", strings.Repeat(" ", 4<<20))},
		`more than 250000 triangles`:        {glb(gltf("", 125_001))},
		`overlap or crowd together.* at \[`: {glb(gltf("", 2000))},
		`passes 30 km.* \[0\.0, 40000\.0`:   {`{"up": "z", "line": [[0, 0, 0], [100, 0, 0], [0, 40000, 0]]}`},
		`is 101 m wide at \[100\.0`:         {`{"up": "z", "line": [[0, 0, 0, 9], [100, 0, 0, 101], [0, 400, 0, 9]]}`},
		`is 31\.\d km long`:                 {csv(5000)},
		`empty`:                             {""},
	} {
		for _, file := range files {
			_, err := upload(shop, ann, "Ring", file)
			assert.ErrorIs(t, err, sim.ErrInvalid, cause)
			assert.Regexp(t, cause, err)
		}
	}
	for name, cause := range map[string]string{"\u200b": "nothing visible", "a\nb": "control", strings.Repeat("n", 61): "over 60 characters"} {
		_, err := upload(shop, ann, name, csv(100))
		assert.ErrorContains(t, err, cause)
	}
	_, err := upload(shop, lobby.Player{}, "Ring", csv(100))
	assert.ErrorContains(t, err, "author's ID")
	assert.Empty(t, must(shop.List(t.Context(), 0, 100)))

	_, err = upload(newShop(raceset.DefaultConfig()), ann, "Ring", glb(gltf("", 1)))
	assert.ErrorContains(t, err, "does not suit this game")
}

type failingStore struct {
	memstore.Store
	full bool
}

func (s *failingStore) Save(ctx context.Context, key string, data []byte) error {
	if s.full {
		return fmt.Errorf("%w: the disk is full", sim.ErrInvalid)
	}
	return s.Store.Save(ctx, key, data)
}

func TestHostsThatShareStoresAgreeOnOneAuthor(t *testing.T) {
	store, index := &failingStore{full: true}, new(boards.Keyed)
	open := func() *workshop.Workshop {
		return must(workshop.New(trackstore.New(store), index, raceset.DefaultConfig()))
	}
	_, err := upload(open(), ann, "Cut short", csv(100))
	require.ErrorContains(t, err, "disk is full")
	assert.NotErrorIs(t, err, sim.ErrInvalid, "it is no fault of the file")
	assert.Empty(t, must(open().List(t.Context(), 0, 10)))
	store.full = false
	assert.Equal(t, "Ann", must(upload(open(), bob, "Mine", csv(100))).Author)

	var hosts sync.WaitGroup
	got := make([]lobby.Track, 6)
	for i := range got {
		hosts.Go(func() { got[i] = must(upload(open(), lobby.Player{ID: fmt.Sprint(i)}, fmt.Sprint(i), csv(110))) })
	}
	hosts.Wait()
	for _, each := range got {
		assert.Equal(t, got[0], each)
	}
	assert.Len(t, must(open().List(t.Context(), 0, 10)), 2)

	own := must(trackstore.New(store).Put(t.Context(), must(roadfile.Read(strings.NewReader(csv(120)), roadfile.Options{})).Track))
	_, err = upload(open(), bob, "Mine", csv(120))
	assert.ErrorContains(t, err, "the game's own")
	_, _, err = open().Describe(t.Context(), own)
	assert.ErrorIs(t, err, fs.ErrNotExist)
}

func TestAPlayerIsHeldToARate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shop := must(workshop.New(trackstore.New(nil), new(boards.Keyed), rigid))
		try := func(by lobby.Player) error {
			_, err := upload(shop, by, "Ring", "")
			return err
		}
		for range 5 {
			require.ErrorIs(t, try(ann), sim.ErrInvalid)
		}
		time.Sleep(20 * time.Second)
		assert.ErrorIs(t, try(ann), lobby.ErrTooOften)
		assert.ErrorContains(t, try(ann), "again in 40s")
		assert.ErrorIs(t, try(bob), sim.ErrInvalid)
		time.Sleep(40 * time.Second)
		assert.ErrorIs(t, try(ann), sim.ErrInvalid)
	})
}

// slowCar takes a second for each step.
type slowCar struct{ physics.Vehicle }

func (c slowCar) Step(in physics.Input, ground physics.Ground) {
	time.Sleep(time.Second)
	c.Vehicle.Step(in, ground)
}

func TestOneFileIsCheckedAtATimeAndForABoundedTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		set := raceset.DefaultConfig()
		set.NewVehicle = func() (physics.Vehicle, error) {
			return slowCar{must(physics.NewTruck(physics.DefaultTruckConfig()))}, nil
		}
		shop, began := newShop(set), time.Now()
		failures := make(chan error)
		for range 9 {
			go func() {
				_, err := upload(shop, ann, "Ring", csv(100))
				failures <- err
			}()
		}
		assert.ErrorIs(t, <-failures, lobby.ErrTooOften)
		for turn := range 8 {
			assert.ErrorContains(t, <-failures, "too long to simulate")
			assert.Equal(t, time.Duration(turn+1)*31*time.Second, time.Since(began))
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		_, err := shop.Upload(ctx, ann, "Ring", strings.NewReader(csv(100)), roadfile.Options{})
		assert.ErrorIs(t, err, context.DeadlineExceeded)
	})
}

func FuzzUpload(f *testing.F) {
	for _, files := range samples() {
		f.Add(files[len(files)-1])
	}
	shop := newShop(rigid)
	f.Fuzz(func(t *testing.T, file string) {
		if _, err := upload(shop, ann, "Ring", file); err != nil && !errors.Is(err, sim.ErrInvalid) {
			t.Fatal(err)
		}
	})
}

func BenchmarkUpload(b *testing.B) {
	shop, file := newShop(rigid), glb(gltf("", 1))
	for b.Loop() {
		must(upload(shop, ann, "Ring", file))
	}
}
