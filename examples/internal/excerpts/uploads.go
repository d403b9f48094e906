package excerpts

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/lobby/timeattack"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/netplay/workshop"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/resume/trackstore"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track/roadfile"
)

func _(tracks *trackstore.Store, canyon, harbour string, banned map[string]bool) {
	set := raceset.RigidConfig(physics.SportsCar())
	set.Store = tracks
	mode := raceset.Mode("stunts", set)
	mode.Rotation = []string{canyon, harbour}
	mode.HostTracks = func(id string) bool { return !banned[id] }
	use(mode)
}

//nolint:ineffassign,staticcheck // the manual leaves out the checks of errors
func _(ctx context.Context, h *host.Host, players []lobby.Player, canyon, harbour string) {
	booking, err := h.Reserve(ctx, lobby.Reservation{Mode: "stunts", Kind: lobby.Booked, Players: players, Track: lobby.Track{ID: canyon}})
	err = h.Direct(ctx, booking.Room, wire.Request{Command: &wire.Command{Kind: wire.CommandTrack, Track: harbour}})
	use(err)
}

func _(tracks *trackstore.Store, index scoring.KeyedStore, signedIn func(*http.Request) lobby.Player) {
	set := raceset.RigidConfig(physics.SportsCar())
	shop, err := workshop.New(tracks, index, set)
	set.Store = shop

	http.HandleFunc("POST /tracks", func(w http.ResponseWriter, r *http.Request) {
		uploaded, err := shop.Upload(r.Context(), signedIn(r), r.URL.Query().Get("name"), r.Body, roadfile.Options{})
		switch {
		case errors.Is(err, lobby.ErrTooOften):
			http.Error(w, err.Error(), http.StatusTooManyRequests)
		case errors.Is(err, sim.ErrInvalid):
			http.Error(w, err.Error(), http.StatusUnprocessableEntity)
		case err != nil:
			http.Error(w, "try again later", http.StatusServiceUnavailable)
		default:
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(uploaded)
		}
	})
	use(set, err)
}

//nolint:ineffassign,staticcheck // the manual leaves out the checks of errors
func _(ctx context.Context, shop *workshop.Workshop, uploaded lobby.Track, boards *scoring.Boards) {
	trial := timeattack.RigidConfig(physics.SportsCar(), nil)
	trial.Store, trial.Period = shop, nil // for all time
	course, err := trial.CourseOn(ctx, uploaded.ID, sim.DayOf(time.Now()))
	records, err := boards.Page(ctx, course.Key(), 0, 10)
	use(records, err)
}
