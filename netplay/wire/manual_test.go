package wire

import (
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// In msgpack a field is known only by its place, so the manual must have each, in order.
func TestTheManualHasEveryFieldInOrderAndEveryCode(t *testing.T) {
	page, err := os.ReadFile("../../docs/protocol.md")
	require.NoError(t, err)
	var compare func(reflect.Type)
	compare = func(typ reflect.Type) {
		for typ.Kind() == reflect.Pointer || typ.Kind() == reflect.Slice {
			typ = typ.Elem()
		}
		if typ.Kind() != reflect.Struct {
			return
		}
		var fields, listed []string
		for _, field := range reflect.VisibleFields(typ) {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if name == "-" { // packed poses, which are no field
				continue
			}
			fields = append(fields, "`"+name+"`")
			compare(field.Type)
		}
		if row := regexp.MustCompile("(?m)^\\| `" + typ.Name() + "` \\|(.*)").FindSubmatch(page); row != nil {
			listed = regexp.MustCompile("`[^`]+`").FindAllString(string(row[1]), -1)
		}
		assert.Equal(t, fields, listed, typ.Name())
	}
	compare(reflect.TypeFor[Request]())
	compare(reflect.TypeFor[Message]())

	_, errors, _ := strings.Cut(string(page), "## Errors")
	for _, c := range codes {
		assert.Contains(t, errors, "`"+c.code+"`")
	}
}
