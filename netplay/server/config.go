package server

import (
	"crypto/tls"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/ws"
)

// Config is a server's settings, with those of its host. Any store that is left unset comes from a [Part].
type Config struct {
	host.Config
	// Guests lets each player be whoever they say they are. Set either this or Authenticate.
	Guests bool
	// Address is where to listen. The default is for this machine alone: ":8080" is for every network.
	Address string
	// TLS, if it is set, has the server speak HTTPS.
	TLS *tls.Config
	// Socket answers at /play. Set its Origins if your page is on another site. The server sets its Serve.
	Socket ws.Handler
	// Routes are your own, such as a page. One for exactly /play, /healthz or /readyz replaces the server's.
	Routes *http.ServeMux
	// DrainTime is the longest that the server waits for its games after SIGTERM. Any that are left are saved.
	DrainTime time.Duration
}

// DefaultConfig returns a server of the given modes. It is not valid until you choose between logins and guests.
func DefaultConfig(modes ...lobby.Mode) Config {
	c := Config{Config: host.DefaultConfig(modes...), Address: "127.0.0.1:8080", Routes: http.NewServeMux(), DrainTime: time.Hour}
	c.Dormancy = time.Minute // as a room's players may be looking for it on another host
	return c
}

// validate checks what must hold before the parts run. The host checks the rest after them.
func (c *Config) validate() error {
	return check.First("server: Config",
		check.That(c.Guests || c.Authenticate != nil, "set Authenticate to check logins, or Guests to let each player be whoever they say they are"),
		check.That(!c.Guests || c.Authenticate == nil, "Guests and Authenticate are both set; to allow both, have Authenticate give guests their ids"),
		check.That(c.Routes != nil && c.Logger != nil, "Routes or Logger is nil; start from DefaultConfig"),
		check.Range("DrainTime", c.DrainTime, 0, 1000*time.Hour),
	)
}

// detached returns a copy that parts can add modes and boards to, without changing the caller's.
func (c Config) detached() Config {
	c.Boards, c.Ratings = copyOf(c.Boards), copyOf(c.Ratings)
	c.Lobby.Modes = slices.Clone(c.Lobby.Modes)
	return c
}

// copyOf never returns nil.
func copyOf[V any](byMode map[string]V) map[string]V {
	return maps.Collect(maps.All(byMode))
}
