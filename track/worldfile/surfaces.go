package worldfile

import (
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/sim/mesh"
	"github.com/racekit-go/racekit/track"
	"github.com/racekit-go/racekit/track/internal/scene"
)

// use is what a part of a mesh is to a car. The zero use is that of a part about which nothing is said.
type use struct {
	said          bool // surface is given
	surface       track.Surface
	reset, ignore bool
}

func useOf(word string) (_ use, known bool) {
	if word == "reset" || word == "ignore" {
		return use{reset: word == "reset", ignore: word == "ignore"}, true
	}
	for surface := track.Tarmac; surface <= track.Snow; surface++ {
		if word == surface.String() {
			return use{said: true, surface: surface}, true
		}
	}
	return use{}, false
}

// over combines a use with that of something more general. The nearer surface holds, and either can reset or ignore.
func (u use) over(general use) use {
	if !u.said {
		u.said, u.surface = general.said, general.surface
	}
	u.reset, u.ignore = u.reset || general.reset, u.ignore || general.ignore
	return u
}

// surfaces finds the use of each name in a mesh.
type surfaces struct {
	byWords bool           // a name says its own use, as "grass verge" does
	given   map[string]use // by the world file
	matched map[string]bool
	found   map[string]use
}

func (s *surfaces) read(value json.RawMessage) error {
	s.given = map[string]use{}
	return readMembers(value, `"surfaces"`, func(name string, value json.RawMessage) error {
		what, key := fmt.Sprintf("the surface of %.60q", name), strings.TrimSpace(name)
		u, known := useOf(wordOf(value))
		if !known {
			var names []string
			for surface := track.Tarmac; surface <= track.Snow; surface++ {
				names = append(names, surface.String())
			}
			return mustBe(what, value, strings.Join(names, ", ")+", reset or ignore")
		}
		if earlier, twice := s.given[key]; twice && earlier != u {
			return check.Invalid("%s is given twice", what)
		}
		s.given[key] = u
		return nil
	})
}

func (s *surfaces) of(name string) use {
	u, known := s.found[name]
	if known {
		return u
	}
	if s.byWords {
		for _, word := range wordsOf(name) {
			next, _ := useOf(word)
			u = next.over(u)
		}
	}
	// Blender calls the copies of "rock" "rock.001" and so on.
	original, isCopy := strings.CutSuffix(strings.TrimRight(name, "0123456789"), ".")
	if _, named := s.given[name]; named || !isCopy {
		original = name
	}
	if given, named := s.given[original]; named && name != "" {
		u, s.matched[original] = given, true
	}
	s.found[name] = u
	return u
}

func (s *surfaces) unused() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.given)), func(name string) bool { return s.matched[name] })
}

// triangles returns those of some objects that are ground. Each object comes after its parent.
func (s *surfaces) triangles(objects []*scene.Object, toOurs scene.Placement) iter.Seq[mesh.Triangle] {
	return func(yield func(mesh.Triangle) bool) {
		s.matched, s.found = map[string]bool{}, map[string]use{}
		inherited := map[*scene.Object]use{}
		for _, o := range objects {
			own := s.of(o.Name).over(s.of(o.Alias)).over(inherited[o.Parent])
			if !o.Leaf {
				inherited[o] = own
			}
			_, isMarker := markerOf(o)
			for _, part := range o.Parts {
				u := s.of(part.Material).over(own)
				if u.ignore || isMarker {
					continue
				}
				material := u.surface.Material()
				material.Reset = u.reset
				for _, at := range o.Copies {
					for corners := range part.Triangles(toOurs.Of(at)) {
						if !yield(mesh.Triangle{Corners: corners, Material: material}) {
							return
						}
					}
				}
			}
		}
	}
}
