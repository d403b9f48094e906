package webtransport

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"fmt"
	"sync"
	"time"
)

// A browser takes a certificate by its hash only if it is valid for less than two weeks in all.
const (
	// term is how long each certificate is presented.
	term = 6 * 24 * time.Hour
	// clockSlack is how long it is valid before and after that, for a player whose clock is wrong.
	clockSlack = 24 * time.Hour
)

// Hash is the SHA-256 of a certificate in DER: the value of one of a browser's serverCertificateHashes.
// In JSON it is an array of 32 numbers.
type Hash [sha256.Size]byte

// hashList is the answer to a plain GET.
type hashList struct {
	Hashes []Hash `json:"hashes"`
}

// selfSigned makes certificates as they are needed. Each is made a term early, so that its hash is known before it is used.
type selfSigned struct {
	mu            sync.Mutex
	current, next *tls.Certificate
	change        time.Time // when next takes over
}

func (s *selfSigned) certificates() (current, next *tls.Certificate, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now().Round(0) // by the wall clock, as a certificate's dates are
	if now.Before(s.change) {
		return s.current, s.next, nil
	}
	start := s.change
	current = s.next
	if !now.Before(start.Add(term)) {
		start = now
		current, err = newCertificate(start)
		if err != nil {
			return nil, nil, err
		}
	}
	next, err = newCertificate(start.Add(term))
	if err != nil {
		return nil, nil, err
	}
	s.current, s.next = current, next
	s.change = start.Add(term)
	return current, next, nil
}

func (s *selfSigned) present(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	current, _, err := s.certificates()
	return current, err
}

// newCertificate makes one for the term that begins at start.
func newCertificate(start time.Time) (*tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, fmt.Errorf("webtransport: making a key: %w", err)
	}
	template := &x509.Certificate{
		Subject:     pkix.Name{CommonName: "racekit"},
		NotBefore:   start.Add(-clockSlack),
		NotAfter:    start.Add(term + clockSlack),
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, fmt.Errorf("webtransport: making a certificate: %w", err)
	}
	return &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}, nil
}
