package excerpts

import (
	"context"

	"github.com/racekit-go/racekit/netplay/host"
)

func _(ctx context.Context, h *host.Host, stop context.CancelFunc) error {
	err := h.Drain(ctx)
	if err != nil {
		return err
	}
	stop()
	return nil
}
