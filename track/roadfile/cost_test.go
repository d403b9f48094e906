package roadfile_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/racekit-go/racekit/internal/alloctest"
	"github.com/racekit-go/racekit/track/roadfile"
)

func TestAWastefulFileCostsLittleMoreThanItsText(t *testing.T) {
	const size = 1 << 20
	filled := func(part string) string { return strings.Repeat(part, size/len(part)) }
	longName := strings.Repeat("n", 10_000)
	for name, c := range map[string]struct{ text, cause string }{
		"attributes":       {"<gpx" + filled(` a=""`) + "/>", "line 1: a tag is over 65536 bytes"},
		"namespaces":       {"<gpx>\n<trk" + filled(` xmlns:a=""`) + "/></gpx>", "line 2: a tag is over 65536 bytes"},
		"a long parent":    {"<gpx><" + longName + ">" + filled("<a/>"+strings.Repeat(" ", 200)) + "</" + longName + "></gpx>", "no track or route"},
		"empty positions":  {`{"type":"LineString","coordinates":[` + filled("[],") + "[]]}", "point 1: the longitude is missing"},
		"empty lines":      {`{"type":"MultiLineString","coordinates":[` + filled("[],") + "[]]}", "no line of two points"},
		"empty polygons":   {`{"type":"MultiPolygon","coordinates":[` + filled("[[]],") + "[]]}", "no line of two points"},
		"empty features":   {`{"type":"FeatureCollection","features":[` + filled("{},") + "{}]}", "no line of two points"},
		"a foreign member": {`{"type":"Feature","times":[` + filled("0,") + "0]}", "no line of two points"},
	} {
		t.Run(name, func(t *testing.T) {
			var err error
			bytes := alloctest.Bytes(func() { err = refusal(c.text, roadfile.Options{}) })
			t.Logf("%.1f times its size", float64(bytes)/size)
			assert.Less(t, bytes, int64(16*size))
			assert.ErrorContains(t, err, c.cause)
		})
	}
}

func TestOnlyTagsAreLimitedInLength(t *testing.T) {
	prose := strings.Repeat("a=b ", 50_000)
	text := strings.Replace(logged, "<trkseg>", "<desc>"+prose+"<![CDATA["+prose+"]]></desc><!--"+prose+"--><link/>"+prose+"<trkseg>", 1)
	assert.Equal(t, "Col", read(t, text, roadfile.Options{}).Name)
}
