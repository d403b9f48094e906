package race

import (
	_ "crypto/rand" // want "import of crypto/rand"
	"fmt"
	_ "log/slog" // want "import of log/slog"
	"maps"
	"math"
	_ "math/rand" // want "import of math/rand"
	"math/rand/v2"
	_ "os" // want "import of os"
	"slices"
	clock "time"

	_ "example.com/kit/ai"                // want "may not import ai"
	_ "example.com/kit/netplay"           // want "may not import netplay"
	_ "example.com/kit/scoring/diskstore" // want "may not import scoring/diskstore"
)

var (
	races   int
	records = map[string]int{}
	pole    struct{ times [3]int }
	sine    = math.Sin // want "math.Sin"
)

func impure(r *rand.Rand, laps map[string]int) {
	_ = math.Hypot(3, 4) // want "math.Hypot"
	_ = rand.IntN(8)     // want "rand.IntN is global"
	_ = r.NormFloat64()  // want "rand.NormFloat64"
	_ = r.Int()          // want "rand.Int differs"
	_ = clock.Now()      // want "time.Now"
	clock.Sleep(1)       // want "time.Sleep"
	fmt.Println()        // want "fmt.Println"
	println()            // want "println"
	go func() {}()       // want "go statement"
	for range laps {     // want "range over a map"
	}
	_ = slices.Collect(maps.Keys(laps)) // want "maps.Keys"
	races++                             // want "variable races"
	pole.times[0] = 1                   // want "variable pole"
	delete(records, "ann")              // want "variable records"
}
