package resume

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/textfile"
)

// Switches are the settings in ResumeRace.json.
type Switches struct {
	Enable  bool // save each lap
	DoDebug bool // and the field as it stood
}

// ReadSwitches reads ResumeRace.json, in UTF-8 or as Windows editors save it, up to 64 KiB.
func ReadSwitches(r io.Reader) (Switches, error) {
	all, err := textfile.Read(r, 64<<10)
	if err != nil {
		return Switches{}, fmt.Errorf("resume: ResumeRace.json: %w", err)
	}
	var file struct {
		Enable  *bool
		DoDebug bool
	}
	if err := json.Unmarshal([]byte(all), &file); err != nil {
		return Switches{}, check.First("resume: ResumeRace.json", check.Invalid(`%v; want {"enable": true, "doDebug": false}`, err))
	}
	if file.Enable == nil {
		return Switches{}, check.First("resume: ResumeRace.json", check.Invalid(`it has no "enable"`))
	}
	return Switches{*file.Enable, file.DoDebug}, nil
}
