package track_test

import (
	"bytes"
	"fmt"
	"log"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

const triangle = "0,0,5.5,4\n120.25,-10,6,4.5\n60,90.5,7,5\n"

func readTrack(text string) (*track.Track, error) {
	layout, err := track.ReadCSV(strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	return track.New(layout)
}

func TestColumnsAreFoundByNameOrByCount(t *testing.T) {
	for _, c := range []struct {
		header, rest        string
		left, right, height float64
	}{
		{"", "", 6, 6, 0},
		{"", ",9", 4.5, 4.5, 0},
		{"", ",4,5", 5, 4, 0},
		{"", ",4,5,-2", 5, 4, -2},
		{"x,y,z", ",9", 6, 6, 9},
		{"x,y,left,right", ",4,5", 4, 5, 0},
		{"X,Y,L,R", ",4,5", 4, 5, 0},
		{"# x_m,y_m,w_tr_right_m,w_tr_left_m", ",4,5", 5, 4, 0},
		{"Easting,Northing,Elevation (m),Road width (m)", ",4,5", 2.5, 2.5, 4},
		{"x,y,corner,width", `,"Turn 1, entry",8`, 4, 4, 0},
	} {
		layout, err := track.ReadCSV(strings.NewReader(c.header + "\n1,2" + c.rest + "\n90,0" + c.rest + "\n0,90" + c.rest))
		require.NoError(t, err, c)
		require.Len(t, layout.Waypoints, 3, c)
		assert.Equal(t, track.Waypoint{Pos: sim.Vec2{X: 1, Y: 2}, Left: c.left, Right: c.right, Height: c.height}, layout.Waypoints[0], c)
		layout.Waypoints = nil
		assert.Equal(t, track.Layout{Kerb: 1, Verge: 8, Outside: track.Grass}, layout)
	}
}

func TestBankingAndSurfaceAreRead(t *testing.T) {
	for header, steepest := range map[string]string{"Banking (deg)": "34.9", "bank_rad": "0.61"} {
		layout, err := track.ReadCSV(strings.NewReader("x,y,Höhe,Surface," + header + "\n0,0,2,Asphalt,0\n90,0,2,gravel," + steepest + "\n0,90,2,snow,-" + steepest))
		require.NoError(t, err)
		require.NoError(t, layout.Validate())
		for i, want := range []track.Waypoint{{Surface: track.Tarmac}, {Surface: track.Dirt, Bank: 0.698}, {Surface: track.Snow, Bank: -0.698}} {
			assert.Equal(t, want.Surface, layout.Waypoints[i].Surface)
			assert.InDelta(t, want.Bank, layout.Waypoints[i].Bank, 0.001)
			assert.InDelta(t, 2, layout.Waypoints[i].Height, 0)
		}
	}
}

var savedTriangles = map[string]string{
	"header":                 "x,y,right,left\n" + triangle,
	"comment header":         "# x, y, right, left\n" + triangle,
	"repeated first point":   triangle + "0,0,5.5,4\n",
	"title":                  "Club circuit\n\n" + triangle,
	"title and header":       "Club circuit, 2026,,\n,,,\nx,y,right,left\n" + triangle,
	"comments":               "# surveyed in May\n" + triangle + "#30,40,5,5\n",
	"Windows":                "\ufeff" + strings.ReplaceAll(triangle, "\n", "\r\n"),
	"decimal commas":         strings.NewReplacer(",", ";", ".", ",").Replace(triangle),
	"tabs":                   strings.ReplaceAll(triangle, ",", "\t"),
	"spaces":                 "# x y right left\n" + strings.ReplaceAll(triangle, ",", "   "),
	"spaces and commas":      strings.NewReplacer(",", " ", ".", ",").Replace(triangle),
	"typed":                  strings.ReplaceAll(triangle, ",", ", "),
	"trailing commas":        strings.ReplaceAll(triangle, "\n", ",\n"),
	"exponents":              "0e0,0,5.5,4\n1.2025E+02,-1e1,6,4.5\n+60,90.5,7,5",
	"empty optional columns": "x,y,right,left,surface,bank_deg\n" + triangle,
	"German":                 "x,y,Rechts (m),Links (m)\n" + triangle,
	"asides":                 "x,y,right,left,s_m,Speed (km/h),grip note,bank\n" + strings.ReplaceAll(triangle, "\n", ",5,90,0.9,0.0\n"),
	"row numbers":            ",left,right,y,x\n0,4,5.5,0,0\n1,4.5,6,-10,120.25\n2,5,7,90.5,60\n",
}

func TestEverySavedFormGivesTheSameTrack(t *testing.T) {
	want, err := readTrack(triangle)
	require.NoError(t, err)
	for name, text := range savedTriangles {
		got, err := readTrack(text)
		require.NoError(t, err, name)
		assert.Equal(t, want.Sections(), got.Sections(), name)
	}
}

var badFiles = map[string]string{
	`<gpx version="1.1">`:                "package roadfile reads GPX",
	"x,y,cone\n0,0,1":                    "line 2: this is a list of cones",
	"":                                   "line 1: too few points",
	"\n\nx,y\n":                          "line 3: too few points",
	"x,y\n0,0\n\n90,0\n":                 "line 4: too few points: the file ends with 2",
	"0,0\n90,0\n0,0\n":                   "line 3: too few points: the file ends with 2",
	"9.1,45\n9.2,45\n9.2,45.1\n9.1,45.1": "line 4: too few points: the file ends with 1 a metre or more apart, and a track needs 3; x and y must be in metres",
	triangle + "# note\n\n1,ten,5,5":     `line 6: y is "ten", which is not a number`,
	triangle + "NaN,1,5,5":               `line 4: x is "NaN"`,
	triangle + "#REF!,1,5,5":             `line 4: x is "#REF!"`,
	"#N/A,#N/A,5,5\n" + triangle:         `line 1: x is "#N/A"`,
	"1O,1,5,5\n" + triangle:              `line 1: x is "1O"`,
	triangle + "1,,5,5":                  "line 4: y is missing",
	triangle + "1,1,0,5":                 "line 4: right width is 0, want 1.5 to 100 m",
	triangle + "1,1,5,-5":                "line 4: left width is -5",
	"0,0,9\n90,0,0\n0,90,9":              "line 2: width is 0, want 3 to 200 m",
	"x,y,z\n0,0,1e5":                     "line 2: height is 100000",
	triangle + "1e8,1,5,5":               "line 4: x is 1e+08",
	triangle + "1,1,5":                   "line 4: 3 cells, but line 1 has 4",
	"1,2,3,4,5,6":                        "line 1: want 2 to 5 columns",
	"lat,lon\n45,9":                      `line 1: "lat, lon" is not numbers, nor a header`,
	"x,width\n0,9":                       "line 1: the header must name both x and y",
	"x,y,left\n0,0,5":                    "line 1: the header must name both left and right",
	"x,y,width_ft\n0,0,40":               `line 1: column "width_ft" is unknown`,
	"x,y,Szerokość\n0,0,9":               `line 1: column "Szerokość" is unknown; call it width`,
	"x,y,,width\n0,0,2,9":                `line 1: column "" is unknown`,
	"# x y depth\n0 0 9\n90 0 9\n0 90 9": `line 1: column "depth" is unknown`,
	"x,y,w,z,banking\n0,0,9,0,5":         `line 1: column "banking" is unknown; call it bank_deg or bank_rad`,
	"x,y,w,z,Belag\n0,0,9,0,Sand":        `line 1: column "Belag" is unknown; call it surface`,
	"x,y,surface\n0,0,lava":              `line 2: surface is "lava", want tarmac`,
	"x,y,bank_rad\n0,0,5":                "line 2: banking is 5, want -0.61 to 0.61 radians",
	"x,y,bank_rad,bank_deg\n0,0,0,0":     "line 1: two columns give the banking",
	triangle + "#####,1,5,5":             `line 4: x is "#####"`,
	triangle + "#Н/Д,1,5,5":              `line 4: x is "#Н/Д"`,
	"x,y,elevation (ft)\n0,0,40":         `line 1: column "elevation (ft)" is unknown`,
}

func TestBadFilesNameTheLine(t *testing.T) {
	for text, cause := range badFiles {
		_, err := track.ReadCSV(strings.NewReader(text))
		assert.ErrorIs(t, err, sim.ErrInvalid, text)
		assert.ErrorContains(t, err, cause, text)
	}
}

// ringCSV returns a circle with its points 5 m apart.
func ringCSV(points int) string {
	var text strings.Builder
	for _, w := range ring(5*float64(points)/(2*math.Pi), points).Waypoints {
		fmt.Fprintf(&text, "%.6f,%.6f,6,6\n", w.Pos.X, w.Pos.Y)
	}
	return text.String()
}

func TestFilesAreReadUpToTheLimits(t *testing.T) {
	full := strings.Repeat("0,0\n9,0\n9,9\n0,9\n", 100_000/4)
	layout, err := track.ReadCSV(strings.NewReader(full))
	require.NoError(t, err)
	assert.Len(t, layout.Waypoints, 100_000)

	_, err = track.ReadCSV(strings.NewReader(full + "1,1\n"))
	assert.ErrorContains(t, err, "line 100001: there are more than 100000 rows")
	_, err = track.ReadCSV(bytes.NewReader(make([]byte, 16<<20+1)))
	assert.ErrorContains(t, err, "over 16777216 bytes")
}

func FuzzReadCSV(f *testing.F) {
	for _, text := range savedTriangles {
		f.Add(text)
	}
	for text := range badFiles {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		layout, err := track.ReadCSV(strings.NewReader(text))
		if err != nil {
			require.ErrorIs(t, err, sim.ErrInvalid)
			require.Regexp(t, `^[^\n]*line [1-9][^\n]*$`, err.Error())
			return
		}
		require.NoError(t, layout.Validate())
		if _, err := track.New(layout); err != nil {
			require.ErrorIs(t, err, sim.ErrInvalid)
		}
	})
}

func BenchmarkReadCSV(b *testing.B) {
	text := ringCSV(1400)
	b.ReportAllocs()
	for b.Loop() {
		if _, err := readTrack(text); err != nil {
			b.Fatal(err)
		}
	}
}

func ExampleReadCSV() {
	layout, err := track.ReadCSV(strings.NewReader(`x, y, width, height
		0,   0,   12, 0
		200, 0,   12, 4
		200, 120, 10, 6
		0,   120, 10, 2`))
	if err != nil {
		log.Fatal(err)
	}
	layout.Outside = track.Sand
	road, err := track.New(layout)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("a lap is %.0f m\n", road.Length())
	// Output: a lap is 690 m
}

func TestAPlainlyOpenRoadIsNotClosed(t *testing.T) {
	half := strings.SplitAfter(ringCSV(400), "\n")[:200]
	road, err := readTrack(strings.Join(half, ""))
	require.NoError(t, err)
	assert.True(t, road.Open())
	assert.InDelta(t, 995, road.Length(), 1)
}

func TestEverySurfaceIsReadByItsName(t *testing.T) {
	for surface := track.Tarmac; surface.String() != "unknown"; surface++ {
		layout, err := track.ReadCSV(strings.NewReader(fmt.Sprintf("x,y,surface\n0,0,%v\n90,0,sand\n0,90,sand", surface)))
		require.NoError(t, err)
		assert.Equal(t, surface, layout.Waypoints[0].Surface)
	}
}
