package asyncstore_test

import (
	"context"
	"fmt"

	"github.com/racekit-go/racekit/resume/asyncstore"
	"github.com/racekit-go/racekit/resume/memstore"
)

func Example() {
	store := new(memstore.Store)
	saver := asyncstore.New(store, nil)
	saver.Save("room", []byte("the final standings"))
	saver.Then("room", func(ctx context.Context) error {
		saved, err := store.Load(ctx, "room")
		fmt.Printf("%s are safe to publish\n", saved[0])
		return err
	})
	fmt.Println(saver.Close(context.Background()))
	// Output:
	// the final standings are safe to publish
	// <nil>
}
