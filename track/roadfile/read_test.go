package roadfile_test

import (
	"fmt"
	"log"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
	"github.com/racekit-go/racekit/track/roadfile"
)

func read(t *testing.T, text string, options roadfile.Options) roadfile.Road {
	t.Helper()
	road, err := roadfile.Read(strings.NewReader(text), options)
	require.NoError(t, err)
	return road
}

func refusal(text string, options roadfile.Options) error {
	_, err := roadfile.Read(strings.NewReader(text), options)
	return err
}

const (
	positions = `[[6,44,500],[6.001,44.002,510],[6.003,44.003,520],[6.003,44.005,525]]`
	geometry  = `{"type":"LineString","coordinates":` + positions + `}`
	firstHalf = `<trkpt lat="44" lon="6"><ele>500</ele></trkpt><trkpt lat="44.002" lon="6.001"><ele>510</ele></trkpt>`
	lastHalf  = `<trkpt lat="44.003" lon="6.003"><ele>520</ele></trkpt><trkpt lon="6.003" lat="44.005"><ele> 525 </ele></trkpt>`
	logged    = "<gpx>\n<trk><name>Col</name><trkseg>" + firstHalf + "\n" + lastHalf + "</trkseg></trk></gpx>"
)

func inUTF16(text string) string {
	bytes := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(text)) {
		bytes = append(bytes, byte(unit), byte(unit>>8))
	}
	return string(bytes)
}

var savedRoads = map[string]string{
	"a track":           logged,
	"a route":           strings.NewReplacer("trkpt", "rtept", "<trkseg>", "", "</trkseg>", "", "trk>", "rte>").Replace(logged),
	"Windows":           "\ufeff" + strings.ReplaceAll(logged, "\n", "\r\n"),
	"UTF-16":            inUTF16(`<?xml version="1.0" encoding="UTF-16"?>` + logged),
	"Latin-1":           `<?xml version="1.0" encoding="ISO-8859-1"?>` + strings.Replace(logged, "Col", "C\xf4te", 1),
	"a comment":         "\n<!-- saved -->" + logged,
	"a prefix":          strings.NewReplacer("</", "</g:", "<", "<g:").Replace(logged),
	"extensions":        strings.ReplaceAll(logged, "</ele>", "</ele><name>p</name><extensions><ele>9</ele></extensions>"),
	"waypoints":         strings.Replace(logged, "<trk>", `<wpt lat="1" lon="2"/><trk/><rte/><trk>`, 1),
	"segments":          strings.Replace(logged, lastHalf, `</trkseg><trkseg/><trkseg><trkpt lat="44.002" lon="6.001"/>`+lastHalf, 1),
	"no fix yet":        strings.Replace(logged, "<trkseg>", `<trkseg><trkpt lat="0" lon="0"/>`, 1),
	"a geometry":        geometry,
	"a feature":         `{"type":"Feature","properties":null,"geometry":` + geometry + `}`,
	"a collection":      `{"type":"FeatureCollection","features":[{"geometry":null},{"geometry":{"type":"Point"}},{"properties":{"name":7},"geometry":` + geometry + `}]}`,
	"geometries":        `{"type":"GeometryCollection","geometries":[` + geometry + `]}`,
	"a multiple line":   `{"type":"MultiLineString","coordinates":[` + positions + `]}`,
	"capitals":          `{"Type":"Feature","Geometry":{"Type":"LineString","Coordinates":` + positions + `}}`,
	"one capital":       `{"type":"FeatureCollection","Features":[{"geometry":` + geometry + `}]}`,
	"times":             strings.ReplaceAll(geometry, "0],", "0,1777629600],"),
	"degrees in CSV":    "lat,lon,ele\n44,6,500\n44.002,6.001,510\n44.003,6.003,520\n44.005,6.003,525\n",
	"a comment header":  "# lat,lon,ele\n44,6,500\n44.002,6.001,510\n44.003,6.003,520\n44.005,6.003,525\n",
	"a sheet in French": "Col\nLongitude;Latitude;Altitude\n6;44;500\n6,001;44,002;510\n6,003;44,003;520\n6,003;44,005;525,0\n6,003;44,005;525,0\n",
}

func TestEverySavedFormGivesTheSameTrack(t *testing.T) {
	want := read(t, logged, roadfile.Options{})
	assert.Equal(t, "Col", want.Name)
	assert.Equal(t, [2]float64{44, 6}, [2]float64{want.Latitude, want.Longitude})
	assert.InDelta(t, 525, want.Track.Section(want.Track.Length()).Height, 0.5)
	for name, text := range savedRoads {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, want.Track.Hash(), read(t, text, roadfile.Options{}).Track.Hash())
		})
	}
}

func TestDegreesBecomeMetresEastAndNorth(t *testing.T) {
	// A degree of latitude is 110,574 m at the equator, 111,132 m at 45° and 111,694 m at a pole.
	// One of longitude is 111,319.5 m at the equator, and 55,800 m at 60°.
	for ends, want := range map[string]sim.Vec2{
		"[10,0],[10,0.1]":           {Y: 11057.4},
		"[-70,-44.95],[-70,-45.05]": {Y: -11113.2},
		"[179.95,0],[-179.95,0]":    {X: 11131.95},
		"[25,60],[24.99,60]":        {X: -558},
		"[0,89.99],[180,89.99]":     {Y: 2233.9},
	} {
		road := read(t, `{"type":"LineString","coordinates":[`+ends+`]}`, roadfile.Options{}).Track
		assert.InDelta(t, 0, road.Section(road.Length()).Pos.Sub(want).Len(), 0.1, ends)
	}
}

func TestAFileOfSeveralRoadsListsThem(t *testing.T) {
	north := func(metres float64) []fix { return []fix{{}, {Vec2: sim.Vec2{Y: metres}}} }
	for _, text := range []string{geoJSON(place{44, 6}, north(1000), north(2500)), gpxRoutes(place{44, 6}, north(1000), north(2500))} {
		for _, route := range []int{0, 3} {
			err := refusal(text, roadfile.Options{Route: route})
			assert.ErrorIs(t, err, roadfile.ErrRoute)
			assert.ErrorIs(t, err, sim.ErrInvalid)
			assert.ErrorContains(t, err, `the file has 2 roads: 1 "SS1" (1.0 km), 2 "SS2" (2.5 km); choose a route`)
		}
		road := read(t, text, roadfile.Options{Route: 2})
		assert.Equal(t, "SS2", road.Name)
		assert.Equal(t, 2, road.Routes)
		assert.InDelta(t, 2500, road.Track.Length(), 1)
	}
}

func TestOnlyShortBreaksAreJoined(t *testing.T) {
	piece := func(from, to float64) []fix { return []fix{{Vec2: sim.Vec2{Y: from}}, {Vec2: sim.Vec2{Y: to}}} }
	text := gpxTrack(place{44, 6}, piece(0, 500), piece(540, 1000), piece(3000, 3300))
	assert.ErrorContains(t, refusal(text, roadfile.Options{}), `1 "Log" (1.0 km), 2 "Log" (0.3 km)`)
	assert.Equal(t, []string{"Joined 2 pieces, across breaks of up to 40 m."}, read(t, text, roadfile.Options{Route: 1}).Changes)
}

var badFiles = map[string]string{
	"// saved\n" + geometry:                                      "other text before its GeoJSON",
	"lat,lon\n44,6\nnorth,6\n":                                   `line 3: latitude is "north"`,
	" \n":                                                        "the file is empty; want a road's centre line as a GPX track or route, a GeoJSON",
	"PK\x03\x04\x00":                                             "not text; want a road's centre line",
	"<kml><Placemark/></kml>":                                    `XML of the kind "kml", not GPX; want a road's centre line`,
	`<gpx><wpt lat="1" lon="2"/></gpx>`:                          "1 lone waypoint, and no track or route",
	logged[:len(logged)-9]:                                       "not sound GPX",
	strings.Replace(logged, "44.003", "44,003", 1):               `line 3: lat is "44,003", which is not a number`,
	strings.Replace(logged, "44.003", "NaN", 1):                  `line 3: lat is "NaN"`,
	strings.Replace(logged, "44.003", "94", 1):                   "line 3: longitude 6.003, latitude 94 is no place on Earth",
	strings.Replace(logged, "44.005", "-44", 1):                  "point 4 is 8",
	strings.Replace(logged, `lon="6"`, "", 1):                    "line 2: lon is missing",
	strings.Replace(logged, "510", "1e9", 1):                     "line 2: the height is 1000000000",
	"<gpx>" + strings.Repeat("<a>", 99):                          "nested more than 64 deep",
	"{\n\n\"type\": ]":                                           "line 3: the file is not sound JSON",
	`{"cones": []}`:                                              "JSON, but not GeoJSON; want a road's centre line",
	`[[1, 2], [3, 4]]`:                                           "a JSON array, not GeoJSON",
	`{"type":"MultiPoint","coordinates":` + positions + `}`:      "has 4 lone points, and no line",
	`{"type":"LineString","coordinates":[1,2]}`:                  "the coordinates of a LineString are not lists of numbers",
	`{"type":"LineString","coordinates":[[1,2],[1,null]]}`:       "road 1, point 2: the latitude is missing",
	`{"type":"LineString","coordinates":[[500100,4870000]]}`:     "want WGS 84 degrees",
	"cone_type,X,Y,Z,right,left\nblue,1,2,0,0,1\n":               "line 2: this is a list of cones; want a road's centre line",
	"tag,x,y\nblue,0,2\nyellow,0,-2\nbig_orange,5,2\n":           "a list of cones",
	"0,2,blue\n0,-2,yellow\n":                                    "a list of cones",
	"car,class,time\n7,GT,1:12.605\n":                            "read as a centre line in CSV: invalid value: line 1",
	"x,y\n1,2\n":                                                 "line 2: too few points",
	"6.1,44.1\n6.2,44.1\n6.2,44.2\n":                             "degrees need a header that names lat and lon",
	"lat,lon\n44,6\n95,6\n":                                      "line 3: longitude 6, latitude 95",
	"x,y,right,left\n0,0,-3,3\n200,0,3,3\n":                      "line 3: right width is 3, want -100 to 0 m",
	"0,0\n200000,0\n":                                            "the road's length is 200000 m",
	strings.Repeat("0,0\n90,5\n3,40\n80,60\n10,-50\n70,-9\n", 3): "doubles back",
}

func TestBadFilesNameTheCause(t *testing.T) {
	for text, cause := range badFiles {
		err := refusal(text, roadfile.Options{})
		assert.ErrorIs(t, err, sim.ErrInvalid, text)
		assert.ErrorContains(t, err, cause, text)
	}
	for cause, options := range map[string]roadfile.Options{"Route": {Route: -1}, "Shape": {Shape: 3}, "Scale": {Scale: -1}, "Width": {Width: 2}} {
		assert.ErrorContains(t, refusal(logged, options), cause+" is")
	}
	_, err := roadfile.Read(nil, roadfile.Options{})
	assert.ErrorIs(t, err, sim.ErrInvalid)
}

func TestFilesPastTheLimitsAreRefused(t *testing.T) {
	for cause, text := range map[string]string{
		"over 33554432 bytes":     strings.Repeat(" ", 32<<20+1),
		"more than 500000 points": `{"type":"LineString","coordinates":[` + strings.Repeat("[1,1],", 500_000) + "[1,1]]}",
		"nested more than 64":     strings.Repeat(`{"type":"Feature","geometry":`, 64) + geometry + strings.Repeat("}", 64),
	} {
		assert.ErrorContains(t, refusal(text, roadfile.Options{}), cause)
	}
}

// TestPinnedImport makes its log from integers alone, so that the text is the same on every CPU.
func TestPinnedImport(t *testing.T) {
	luck := sim.NewRand(1, "log", 0)
	text := "<gpx><trk><trkseg>"
	for i := range 400 {
		along := i - min(max(i-130, 0), 30) // it stands for 30 fixes
		north, east := 900*min(along%120, 120-along%120), 25*along
		text += fmt.Sprintf(`<trkpt lat="44.%07d" lon="6.%07d"><ele>%d</ele></trkpt>`,
			north+luck.IntN(200), 8*east+luck.IntN(200), 500+along/50*15+luck.IntN(3))
	}
	road := read(t, text+"</trkseg></trk></gpx>", roadfile.Options{})
	assert.Len(t, road.Changes, 4, "bunches, scatter, bends and heights")
	assert.Equal(t, "b4a0d88e45696ca0", road.Track.Hash().String())
}

func fuzz(f *testing.F, starts string) {
	add := func(text string) {
		if first := strings.IndexAny(text, "<{"); first < 0 && starts == "" || first >= 0 && text[first:first+1] == starts {
			f.Add(text, uint8(0))
		}
	}
	for _, text := range savedRoads {
		add(text)
	}
	for text := range badFiles {
		add(text)
	}
	add("0,0,1,6,2\n90,0,-1,6,30\n91,3,4,4,0\n0,4,0,0,1\n-50,90,3,3,9\n")
	f.Fuzz(func(t *testing.T, text string, choice uint8) {
		road, err := roadfile.Read(strings.NewReader(text), roadfile.Options{Shape: roadfile.Shape(choice % 3), Route: int(choice / 3 % 3)})
		if err != nil {
			require.ErrorIs(t, err, sim.ErrInvalid)
			require.NotContains(t, err.Error(), "\n")
			return
		}
		if len(road.Track.Layout().Waypoints) > 24 {
			require.InEpsilon(t, road.Measured, road.Track.Length(), 0.0301)
		}
		again, err := track.New(road.Track.Layout())
		require.NoError(t, err)
		require.Equal(t, road.Track.Hash(), again.Hash())
	})
}

func FuzzGPX(f *testing.F)     { fuzz(f, "<") }
func FuzzGeoJSON(f *testing.F) { fuzz(f, "{") }
func FuzzCSV(f *testing.F)     { fuzz(f, "") }

func ExampleRead() {
	file := strings.NewReader(`{"type": "Feature", "properties": {"name": "Hairpin sprint"}, "geometry": {"type": "LineString",
		"coordinates": [[6.0000, 44.0000], [6.0030, 44.0000], [6.0030, 44.0001], [6.0010, 44.0002], [6.0000, 44.0040]]}}`)
	road, err := roadfile.Read(file, roadfile.Options{Width: 7})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s: %.0f m, open: %v\n", road.Name, road.Track.Length(), road.Track.Open())
	for _, change := range road.Changes {
		fmt.Println(change)
	}
	// Output:
	// Hairpin sprint: 854 m, open: true
	// Opened 1 tight bend to a radius of 8 m, moving the road by up to 2.0 m.
}
