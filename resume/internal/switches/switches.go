// Package switches reads ResumeRace.json, which turns the saving of laps on and off.
package switches

import (
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/textfile"
)

// Switches are the settings in ResumeRace.json.
type Switches struct {
	Enable  bool // save each lap
	DoDebug bool // and the field as it stood
}

// Read reads ResumeRace.json, in UTF-8 or as Windows editors save it, up to 64 KiB.
// It refuses a switch that is set both ways, and an unknown one that is on and could be meant for "doDebug".
func Read(r io.Reader) (Switches, error) {
	switches, err := parse(r)
	return switches, check.First("resume: ResumeRace.json", err)
}

func parse(r io.Reader) (Switches, error) {
	text, err := textfile.Read(r, 64<<10)
	if err != nil {
		return Switches{}, err
	}
	var file struct{ Enable, DoDebug setting }
	var all map[string]json.RawMessage
	if err := cmp.Or(json.Unmarshal([]byte(text), &file), json.Unmarshal([]byte(text), &all)); err != nil {
		return Switches{}, check.Invalid(`%v; want {"enable": true, "doDebug": false}`, err)
	}
	switch {
	case file.Enable == setting{}:
		return Switches{}, check.Invalid(`it has no "enable"`)
	case file.Enable.on && file.Enable.off:
		return Switches{}, check.Invalid(`"enable" is both true and false`)
	case file.DoDebug.on && file.DoDebug.off:
		return Switches{}, check.Invalid(`"doDebug" is both true and false`)
	}
	for _, key := range slices.Sorted(maps.Keys(all)) {
		if file.DoDebug == (setting{}) && string(all[key]) == "true" && !strings.EqualFold(key, "enable") {
			return Switches{}, check.Invalid(`%.40q is unknown; call it "doDebug", or add "doDebug": false`, key)
		}
	}
	return Switches{file.Enable.on, file.DoDebug.on}, nil
}

// setting is every value that a file gives a switch. A bool would keep only the last.
type setting struct{ on, off bool }

func (s *setting) UnmarshalJSON(data []byte) error {
	var value *bool
	if err := json.Unmarshal(data, &value); err != nil || value == nil {
		return err
	}
	s.on, s.off = s.on || *value, s.off || !*value
	return nil
}
