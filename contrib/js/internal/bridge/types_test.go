package bridge_test

import (
	"encoding/binary"
	"io/fs"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/contrib/js"
	"github.com/racekit-go/racekit/contrib/js/internal/bridge"
	"github.com/racekit-go/racekit/contrib/js/internal/value"
	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
)

// renamed has the JavaScript names that differ from Go's.
var renamed = map[string]string{
	"race.View": "Race", "race.CarView": "Car", "race.Event": "RaceEvent",
	"wire.Event": "RoomEvent", "wire.Error": "Refusal", "wire.Set": "RaceSet", "wireform.Dash": "StripLane", "wireform.Point": "SpacePoint",
	"wireform.Track": "ChosenTrack",
}

// forTheReplica are the keys that mean nothing to a game.
var forTheReplica = []string{"physics", "presses"}

var (
	comment = regexp.MustCompile(`(?s)/\*\*.*?\*/`)
	typedef = regexp.MustCompile(`(?s)@typedef (?:\{object\} (\w+)|\{\{(.*)\}\} (\w+))`)
	inline  = regexp.MustCompile(`(\w+)\??:`)
	listed  = regexp.MustCompile(`@property \{.*\} \[?(\w+)`)
)

// declared returns the keys of each object type in the modules.
func declared(t *testing.T) map[string][]string {
	keys := map[string][]string{}
	for _, file := range []string{"types.js", "protocol.js"} {
		source, err := fs.ReadFile(js.Modules(), file)
		require.NoError(t, err)
		for _, text := range comment.FindAllString(string(source), -1) {
			if found := typedef.FindStringSubmatch(text); found != nil {
				name := found[1] + found[3]
				for _, key := range append(inline.FindAllStringSubmatch(found[2], -1), listed.FindAllStringSubmatch(text, -1)...) {
					keys[name] = append(keys[name], key[1])
				}
			}
		}
	}
	return keys
}

// sent returns the keys that JavaScript is given for a struct.
func sent(t *testing.T, of reflect.Type) []string {
	zero := reflect.New(of).Interface()
	data, err := value.Append(new(value.Codec), nil, &zero)
	require.NoError(t, err)
	keys := strings.Split(string(data[5:][:binary.LittleEndian.Uint32(data[1:])]), ",")
	return slices.DeleteFunc(keys, func(key string) bool { return slices.Contains(forTheReplica, key) })
}

func TestTheModulesDeclareEveryFieldThatTheyAreGiven(t *testing.T) {
	types, seen := declared(t), map[reflect.Type]bool{reflect.TypeOf(wireform.Strip{}.Presses).Elem(): true}
	types["View"] = slices.DeleteFunc(types["View"], func(key string) bool { return key == "state" || key == "course" }) // which come apart from it
	var check func(of reflect.Type)
	check = func(of reflect.Type) {
		switch kind := of.Kind(); {
		case kind == reflect.Pointer, kind == reflect.Slice, kind == reflect.Array:
			check(of.Elem())
		case kind == reflect.Struct && !seen[of]:
			seen[of] = true
			name, isRenamed := renamed[of.String()]
			if !isRenamed {
				name = of.Name()
			}
			assert.ElementsMatch(t, sent(t, of), types[name], "A is Go's %v, and B is the typedef %s in contrib/js/src", of, name)
			for _, field := range reflect.VisibleFields(of) {
				if field.IsExported() && !field.Anonymous {
					check(field.Type)
				}
			}
		}
	}
	for _, root := range []any{
		bridge.View{}, bridge.Point{}, race.Event{}, physics.Assists{}, wire.State{}, wireform.Course{}, wire.Event{}, wire.Board{}, wire.Rooms{},
	} {
		check(reflect.TypeOf(root))
	}
}
