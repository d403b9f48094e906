package switches_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/resume/internal/switches"
	"github.com/racekit-go/racekit/sim"
)

func read(t *testing.T, file string) switches.Switches {
	t.Helper()
	s, err := switches.Read(strings.NewReader(file))
	require.NoError(t, err)
	return s
}

func TestASwitchThatMayMatterIsNamed(t *testing.T) {
	for file, cause := range map[string]string{
		`{"enable": true, "do_debug": true}`:                  `"do_debug" is unknown`,
		`{"enable": true, "Enable": false}`:                   `"enable" is both true and false`,
		`{"enable": true, "doDebug": true, "doDebug": false}`: `"doDebug" is both true and false`,
	} {
		_, err := switches.Read(strings.NewReader(file))
		assert.ErrorIs(t, err, sim.ErrInvalid, file)
		assert.ErrorContains(t, err, cause, file)
	}
	const annotated = `{"enable": true, "enable#": "save each lap", "verbose": false}`
	assert.Equal(t, switches.Switches{Enable: true}, read(t, annotated))
}

func FuzzRead(f *testing.F) {
	f.Add(`{"enable": true, "doDebug": null}`)
	f.Fuzz(func(t *testing.T, file string) {
		if _, err := switches.Read(strings.NewReader(file)); err != nil {
			require.ErrorIs(t, err, sim.ErrInvalid)
		}
	})
}

func TestSwitchesAreReadAsWindowsEditorsSaveThem(t *testing.T) {
	const file = "{\r\n\t\"Enable\": true,\r\n\t\"doDebug\": true\r\n}\r\n"
	wide := "\xff\xfe" + strings.Join(strings.Split(file, ""), "\x00") + "\x00"
	for _, saved := range []string{file, "\ufeff" + file, wide} {
		assert.Equal(t, switches.Switches{Enable: true, DoDebug: true}, read(t, saved))
	}
	for _, bad := range []string{"", `{"enabled": true}`, `{"enable": "yes"}`, file + strings.Repeat(" ", 1<<16)} {
		_, err := switches.Read(strings.NewReader(bad))
		assert.ErrorIs(t, err, sim.ErrInvalid)
	}
}
