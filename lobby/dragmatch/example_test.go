package dragmatch_test

import (
	"crypto/rand"
	"fmt"
	"log"
	"time"

	"github.com/racekit-go/racekit/drag"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/dragmatch"
)

func Example() {
	l, err := lobby.New(lobby.DefaultConfig(dragmatch.Mode("drag", drag.DefaultConfig())), rand.Reader, time.Now())
	if err != nil {
		log.Fatal(err)
	}
	ticket, err := l.Quick("drag", lobby.Player{Name: "Ann"})
	if err != nil {
		log.Fatal(err)
	}
	room, game := ticket.Room, ticket.Room.Game().(*dragmatch.Game)
	fmt.Println(room.Start(ticket))

	var v drag.View
	game.Match().View(&v)
	fmt.Println(room.Do(ticket, dragmatch.Press{Staging: v.Staging, Press: drag.Press{Action: drag.ThrottleDown}}))
	for range 3 {
		room.Advance(time.Second/2, nil)
	}
	game.Match().View(&v)
	fmt.Println(len(v.Lanes), v.Lanes[game.Lane(ticket.Seat)].Dash.RPM)
	// Output:
	// <nil>
	// <nil>
	// 4 8000
}
