package client

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/netplay/replica"
	"github.com/racekit-go/racekit/sim/mesh"
)

const (
	fetchTime = 2 * time.Minute
	// maxMeshBytes is the most that mesh.Open reads.
	maxMeshBytes = 256 << 20
)

// fetch carries out a Fetch task. It builds the mesh away from the lock, and stores it once the race has it.
func (c *Client) fetch(url string) {
	const hashLength = 64
	ctx, cancel := context.WithTimeout(c.alive, fetchTime)
	defer cancel()
	hash := url[len(url)-hashLength:]
	ground, err := c.findMesh(ctx, url, hash)
	c.with(func(r *replica.Replica) { r.Fetched(c.now(), ground, err) })
	if c.config.Tracks != nil && err == nil && ground.Hash() == hash {
		// A cache that fails costs only another download.
		_ = check.Try(func() { _ = c.config.Tracks.PutMesh(ctx, ground) })
	}
}

func (c *Client) findMesh(ctx context.Context, url, hash string) (_ *mesh.Mesh, err error) {
	defer check.Contain(&err)
	if c.config.Tracks != nil {
		if ground, err := c.config.Tracks.Mesh(ctx, hash); err == nil {
			return ground, nil
		}
	}
	fetch := c.config.Fetch
	if fetch == nil {
		fetch = get
	}
	file, err := fetch(ctx, url, hash)
	if err != nil {
		return nil, err
	}
	return mesh.Open(file)
}

func get(ctx context.Context, url, _ string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("client: the server answered %s", response.Status)
	}
	return io.ReadAll(io.LimitReader(response.Body, maxMeshBytes+1))
}
