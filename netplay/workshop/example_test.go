package workshop_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/workshop"
	"github.com/racekit-go/racekit/resume/trackstore"
	"github.com/racekit-go/racekit/scoring/memstore"
	"github.com/racekit-go/racekit/track/roadfile"
)

func Example() {
	ctx, set := context.Background(), raceset.DefaultConfig()
	shop, err := workshop.New(trackstore.New(nil), new(memstore.Keyed), set)
	if err != nil {
		log.Fatal(err)
	}
	const file = "x,y\n0,0\n100,0\n170,30\n200,100\n170,170\n100,200\n0,200\n-70,170\n-100,100\n-70,30\n0,0\n"
	var uploaded lobby.Track
	for _, player := range []lobby.Player{{ID: "1", Name: "Ann"}, {ID: "2", Name: "Bob"}} {
		uploaded, err = shop.Upload(ctx, player, player.Name+"'s oval", strings.NewReader(file), roadfile.Options{})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(player.Name, "gets", uploaded.Name, "by", uploaded.Author)
	}

	set.Store = shop
	mode := raceset.Mode("community", set)
	mode.Rotation = []string{uploaded.ID}
	fmt.Println("a host may choose it:", mode.Allows(uploaded.ID))
	// Output:
	// Ann gets Ann's oval by Ann
	// Bob gets Ann's oval by Ann
	// a host may choose it: true
}
