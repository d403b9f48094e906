package server

import (
	"context"
	"crypto/tls"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/racekit-go/racekit/netplay/host"
)

// TLS has the server speak HTTPS, with the certificate and the key in two PEM files.
// It reads them again each minute, so a renewed certificate needs no restart.
func TLS(certificateFile, keyFile string) Part {
	return func(_ context.Context, s *Server) error {
		c := &certificate{certificateFile: certificateFile, keyFile: keyFile}
		if err := c.load(); err != nil {
			return err
		}
		s.TLS = &tls.Config{GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return c.current.Load(), nil }}
		s.Beside(func(ctx context.Context, _ *host.Host) error {
			for minutes := time.Tick(time.Minute); ; {
				select {
				case <-ctx.Done():
					return nil
				case <-minutes:
				}
				if err := c.load(); err != nil {
					s.Logger.Error("keeping the certificate that is in use", "error", err)
				}
			}
		})
		return nil
	}
}

type certificate struct {
	certificateFile, keyFile string
	current                  atomic.Pointer[tls.Certificate]
}

func (c *certificate) load() error {
	loaded, err := tls.LoadX509KeyPair(c.certificateFile, c.keyFile)
	if err != nil {
		return fmt.Errorf("server: the certificate %q with the key %q: %w", c.certificateFile, c.keyFile, err)
	}
	c.current.Store(&loaded)
	return nil
}
