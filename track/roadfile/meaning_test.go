package roadfile_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track/roadfile"
)

func declared(encoding, name string) string {
	return fmt.Sprintf(`<?xml version="1.0" encoding="%s"?>`, encoding) + strings.Replace(logged, "Col", name, 1)
}

func TestGPXIsReadInItsDeclaredEncoding(t *testing.T) {
	const ring = "Nürburgring"
	for form, c := range map[string]struct{ text, name string }{
		"ISO-8859-1":                 {declared("ISO-8859-1", "N\xfcrburgring"), ring},
		"Windows-1250":               {declared("windows-1250", "Pozna\xf1"), "Poznań"},
		"Shift JIS":                  {declared("Shift_JIS", "\x97\xe9\x8e\xad"), "鈴鹿"},
		"UTF-8":                      {declared("utf-8", ring), ring},
		"UTF-16":                     {inUTF16(declared("UTF-16", ring)), ring},
		"spaces and single quotes":   {"\n<?xml version='1.0'\r\n encoding = 'latin1' ?>" + strings.Replace(logged, "Col", "N\xfcrburgring", 1), ring},
		"saved again with a BOM":     {"\ufeff" + declared("ISO-8859-1", ring), ring},
		"saved again as UTF-16":      {inUTF16(declared("ISO-8859-1", ring)), ring},
		"UTF-8 that claims to be 16": {declared("utf-16", ring), ring},
	} {
		road := read(t, c.text, roadfile.Options{})
		assert.Equal(t, c.name, road.Name, form)
		assert.Equal(t, read(t, logged, roadfile.Options{}).Changes, road.Changes, form)
	}
	for _, encoding := range []string{"EBCDIC", "ISO-2022-KR"} {
		err := refusal(declared(encoding, "Col"), roadfile.Options{})
		assert.ErrorIs(t, err, sim.ErrInvalid)
		assert.ErrorContains(t, err, fmt.Sprintf("the encoding %q is unknown; save the file as UTF-8", encoding))
	}
}

func TestANameThatLostLettersIsReported(t *testing.T) {
	for _, text := range []string{declared("UTF-8", "N\xfcrburgring"), `{"type":"Feature","properties":{"name":"N` + "\xfc" + `rburgring"},"geometry":` + geometry + `}`} {
		assert.Contains(t, read(t, text, roadfile.Options{}).Changes, "Could not read some letters of the name; save the file as UTF-8.")
	}
}

func TestGeoJSONSkipsMembersThatAreNotItsOwn(t *testing.T) {
	const other = `{"type":"LineString","coordinates":[[7,45],[7,45.01]]}`
	want := read(t, geometry, roadfile.Options{}).Track.Hash()
	for _, member := range []string{
		`"Features":"hairpins"`, `"Features":["hairpins"]`, `"FEATURES":[` + other + `]`, `"Geometries":3`, `"Geometry":` + other,
		`"Type":"rally"`, `"Coordinates":"44N 6E"`, `"Properties":{"name":"Other"}`,
	} {
		const file = `{%[1]s"type":"FeatureCollection","features":[{%[1]s"geometry":{%[1]s"coordinates":%[3]s,"type":"LineString"%[2]s},` +
			`"type":"Feature","properties":{"name":"Col"}%[2]s}]%[2]s}`
		for _, text := range []string{fmt.Sprintf(file, member+",", "", positions), fmt.Sprintf(file, "", ","+member, positions)} {
			road, err := roadfile.Read(strings.NewReader(text), roadfile.Options{})
			if assert.NoError(t, err, text) {
				assert.Equal(t, want, road.Track.Hash(), text)
				assert.Equal(t, "Col", road.Name, text)
			}
		}
	}
}
