package drag_test

import (
	"fmt"
	"time"

	"github.com/racekit-go/racekit/drag"
)

func Example() {
	match, err := drag.New(drag.DefaultConfig(), 7, []drag.Entry{{Name: "Left"}, {Name: "Right"}})
	if err != nil {
		panic(err)
	}
	var events []drag.Event
	for match.Phase() != drag.Over {
		// A person's presses would go to match.Press here.
		events = match.Advance(16*time.Millisecond, events[:0])
	}
	for _, line := range match.Standings() {
		fmt.Println(line.Place, line.Name, line.Points)
	}
	fmt.Println("verified:", match.Log().Verify() == nil)
	// Output:
	// 1 Left 6
	// 2 Right 3
	// verified: true
}
