package ws

import (
	"bytes"
	"context"
	"net/http"
	"time"

	"github.com/racekit-go/racekit/internal/digest"
	"github.com/racekit-go/racekit/netplay"
	"github.com/racekit-go/racekit/netplay/internal/download"
)

// downloadTime is how long a client may take over a mesh.
const downloadTime = 2 * time.Minute

func asksForMesh(r *http.Request) bool {
	return (r.Method == http.MethodGet || r.Method == http.MethodHead) && r.Header.Get("Upgrade") == "" && r.URL.Query().Has("mesh")
}

// serveMesh answers any page, since only those who have been told of a mesh know its hash.
func (h Handler) serveMesh(ctx context.Context, w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Access-Control-Allow-Origin", "*")
	header.Set("Cache-Control", "no-store")
	request := &download.Request{Hash: r.URL.Query().Get("mesh")}
	if !digest.Valid(request.Hash) {
		http.Error(w, "ws: a mesh's hash is 64 hexadecimal digits in lower case", http.StatusBadRequest)
		return
	}
	conn, _ := netplay.Pipe()
	_ = conn.Close()
	h.Serve(download.With(ctx, request), conn, h.Address(r))
	switch {
	case request.Refused:
		http.Error(w, "ws: the mesh cannot be given now; ask again later", http.StatusServiceUnavailable)
	case request.File == nil:
		http.Error(w, "ws: this server has no such mesh", http.StatusNotFound)
	default:
		header.Set("Cache-Control", "public, max-age=31536000, immutable")
		header.Set("Content-Type", "application/octet-stream")
		header.Set("X-Content-Type-Options", "nosniff")
		_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(downloadTime)) // which a writer that is wrapped may not have
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(request.File))
	}
}
