package cli

import (
	"fmt"
	"io"
	"os"
	"time"
)

const (
	redrawEvery = 100 * time.Millisecond
	eraseLine   = "\r\x1b[K"
)

type progress struct {
	terminal io.Writer // nil when standard error is a file or a pipe
	drawn    time.Time // zero while no line shows
}

func newProgress(stderr io.Writer) progress {
	if file, ok := stderr.(*os.File); ok && os.Getenv("TERM") != "dumb" {
		if info, err := file.Stat(); err == nil && info.Mode()&os.ModeCharDevice != 0 {
			return progress{terminal: file}
		}
	}
	return progress{}
}

// Progress shows a line on standard error in place of the last, if that is a
// terminal. It redraws at most ten times a second, so call it freely.
func (a *App) Progress(format string, args ...any) {
	if p := &a.progress; p.terminal != nil && time.Since(p.drawn) >= redrawEvery {
		fmt.Fprint(p.terminal, eraseLine, fmt.Sprintf(format, args...))
		p.drawn = time.Now()
	}
}

// ClearProgress removes the progress line. App's printing methods call it.
func (a *App) ClearProgress() {
	if p := &a.progress; !p.drawn.IsZero() {
		fmt.Fprint(p.terminal, eraseLine)
		p.drawn = time.Time{}
	}
}
