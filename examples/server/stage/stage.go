// Package stage is the example server's stage of the day: its mode, and the routes for its board, ghosts and submissions.
//
// As on the server's WebSocket, a player is whoever they say they are. Here they say so in the header Racekit-Player.
// No answer holds a player's id, or the inputs of a run.
package stage

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"time"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/timeattack"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

const (
	playerHeader = "Racekit-Player"
	uploadTime   = 30 * time.Second
	maxUploads   = 32 // at once, which bounds the memory that they take
)

type service struct {
	config  timeattack.Config
	boards  *scoring.Boards
	referee *timeattack.Referee
	logger  *slog.Logger
	uploads chan struct{}
	ghosts  ghostCache
}

// Add gives a host the mode, and a mux its routes under /stage.
func Add(hosting *host.Config, boards *scoring.Boards, mux *http.ServeMux) (err error) {
	config := timeattack.DefaultConfig()
	s := &service{config: config, boards: boards, logger: hosting.Logger, uploads: make(chan struct{}, maxUploads)}
	config.Refused = func(_ string, reason error) { s.logger.Warn("a stage's run is not on the board", "reason", reason) }
	s.referee, err = timeattack.NewReferee(config, boards)
	if err != nil {
		return err
	}
	hosting.Lobby.Modes, hosting.Results = append(hosting.Lobby.Modes, timeattack.Mode(config)), s.referee.Results
	mux.Handle("GET /stage/board", s.route(s.serveBoard))
	mux.Handle("GET /stage/ghost", s.route(s.serveGhost))
	mux.Handle("GET /stage/replay", s.route(s.servePackedGhost))
	mux.Handle("POST /stage/runs", s.route(s.submit))
	return nil
}

// route finds the course that a request is about, and turns an error into an answer.
func (s *service) route(serve func(http.ResponseWriter, *http.Request, *timeattack.Course) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		course, err := s.course(r.URL.Query().Get("day"))
		if err == nil {
			err = serve(w, r, course)
		}
		if err == nil {
			return
		}
		status, text := statusOf(err), err.Error()
		if status == http.StatusInternalServerError {
			s.logger.Error("serving the stage", "path", r.URL.Path, "error", err)
			text = http.StatusText(status)
		}
		http.Error(w, text, status)
	}
}

// course allows yesterday too, for a run that began before midnight.
func (s *service) course(asked string) (*timeattack.Course, error) {
	today := sim.DayOf(time.Now().UTC())
	day, err := sim.ParseDay(cmp.Or(asked, today.String()))
	if err != nil {
		return nil, err
	}
	if day != today && day != today-1 {
		return nil, fmt.Errorf("%w: the day must be %s or %s", sim.ErrInvalid, today, today-1)
	}
	return s.config.Course(day)
}

func statusOf(err error) int {
	is := func(kind error) bool { return errors.Is(err, kind) }
	switch {
	case is(scoring.ErrNoEntry), is(scoring.ErrNoReplay):
		return http.StatusNotFound
	case is(lobby.ErrTooOften):
		return http.StatusTooManyRequests
	case is(timeattack.ErrCopied):
		return http.StatusConflict
	case errors.As(err, new(*http.MaxBytesError)):
		return http.StatusRequestEntityTooLarge
	case is(sim.ErrInvalid):
		return http.StatusBadRequest
	case is(sim.ErrCorrupt), is(sim.ErrVersion), is(sim.ErrMismatch), is(sim.ErrDiverged), is(timeattack.ErrUnfinished):
		return http.StatusUnprocessableEntity
	}
	return http.StatusInternalServerError
}

func answer[T any](w http.ResponseWriter, value T) error {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(value) // fails only if the reader has gone
	return nil
}

func milliseconds(times []time.Duration) []int64 {
	all := make([]int64, len(times))
	for i, t := range times {
		all[i] = t.Milliseconds()
	}
	return all
}

type verdict struct {
	Time   int64   `json:"time"`
	Splits []int64 `json:"splits"`
	Best   bool    `json:"best"`
	Rank   int     `json:"rank"`
}

func (s *service) submit(w http.ResponseWriter, r *http.Request, course *timeattack.Course) error {
	player := lobby.Player{ID: r.Header.Get(playerHeader), Name: r.URL.Query().Get("name")}
	if player.ID == "" {
		return fmt.Errorf("%w: the header %s must hold the player's id", sim.ErrInvalid, playerHeader)
	}
	select {
	case s.uploads <- struct{}{}:
		defer func() { <-s.uploads }()
	default:
		return fmt.Errorf("%w: too many runs are arriving at once", lobby.ErrTooOften)
	}
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(uploadTime)) // not every writer has one
	replay, err := io.ReadAll(http.MaxBytesReader(w, r.Body, int64(s.config.MaxBytes)))
	if err != nil {
		return fmt.Errorf("%w: a replay has up to %d bytes, and %v to arrive: %w", sim.ErrInvalid, s.config.MaxBytes, uploadTime, err)
	}
	v, err := s.referee.Submit(r.Context(), course, player, replay, time.Now())
	if err != nil {
		return err
	}
	return answer(w, verdict{v.Time.Milliseconds(), milliseconds(v.Splits), v.Best, v.Rank})
}
