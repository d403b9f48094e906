// Package web is the example server's page, in plain JavaScript.
package web

import (
	"embed"
	"net/http"
)

//go:embed *.html *.css *.js
var files embed.FS

// Handler serves the page. It plays the modes "rally", "circuit" and "drag" over a WebSocket at "play", beside itself.
func Handler() http.Handler {
	server := http.FileServerFS(files)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// A cluster may redirect its WebSocket to any host.
		w.Header().Set("Content-Security-Policy", "default-src 'self'; img-src 'self' data:; connect-src 'self' ws: wss:")
		server.ServeHTTP(w, r)
	})
}
