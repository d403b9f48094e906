package prometheus_test

import (
	"context"
	"fmt"
	"log"
	"net/http/httptest"

	"github.com/racekit-go/racekit/contrib/prometheus"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/server"
)

// A host that is draining is healthy, and is not ready for new players.
func ExampleHandler() {
	h, err := host.New(host.DefaultConfig(raceset.Mode("rally", raceset.DefaultConfig())))
	if err != nil {
		log.Fatal(err)
	}
	handler := prometheus.Handler(h) // for http.ListenAndServe, on a port that players cannot reach

	if err := h.Drain(context.Background()); err != nil {
		log.Fatal(err)
	}
	for _, path := range []string{"/healthz", "/readyz"} {
		answer := httptest.NewRecorder()
		handler.ServeHTTP(answer, httptest.NewRequest("GET", path, nil))
		fmt.Println(path, answer.Code)
	}
	// Output:
	// /healthz 200
	// /readyz 503
}

func ExamplePart() {
	ctx, config := context.Background(), server.DefaultConfig(raceset.Mode("rally", raceset.DefaultConfig()))
	config.Guests = true
	err := server.Run(ctx, config, prometheus.Part("127.0.0.1:9100"))
	if err != nil {
		log.Fatal(err)
	}
}
