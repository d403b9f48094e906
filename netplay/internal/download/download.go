// Package download carries a request for a mesh from an HTTP handler to a host. The request goes in the context
// of a connection that is closed already, so that whatever serves a game's connections serves its meshes too.
package download

import "context"

// Request is for one mesh. Whoever serves the connection fills in the rest, or leaves it if the mesh is unknown.
type Request struct {
	Hash string

	File    []byte // as mesh.Open reads it
	Refused bool   // for now: the client has asked too often, or the server cannot tell
}

type key struct{}

// With returns the context of a connection that only makes a request.
func With(ctx context.Context, r *Request) context.Context { return context.WithValue(ctx, key{}, r) }

// Of returns a connection's request, or nil if it is an ordinary connection.
func Of(ctx context.Context) *Request {
	r, _ := ctx.Value(key{}).(*Request)
	return r
}
