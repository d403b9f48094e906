package rating_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/memstore"
	"github.com/racekit-go/racekit/scoring/rating"
)

func ExampleRate() {
	ratings := map[string]rating.Rating{} // a newcomer needs no entry
	race := []scoring.Result{
		{Name: "ann", Place: 1, Finished: true},
		{Name: "bot", Place: 2, Finished: true},
		{Name: "bo", Place: 3, Retired: true},
	}
	match := rating.Match{At: time.Now(), Races: [][]scoring.Result{race}, AI: map[string]float64{"bot": 1600}}
	changes, err := rating.Rate(rating.Default(), ratings, match)
	if err != nil {
		log.Fatal(err)
	}
	for _, change := range changes {
		ratings[change.Player] = change.After
		fmt.Println(change.Player, change.Before.Points(), "to", change.After.Points())
	}
	// Output:
	// ann 900 to 1274
	// bo 900 to 795
}

func ExampleLadder() {
	ctx := context.Background()
	store := new(memstore.Keyed)
	race := []scoring.Result{{Name: "ann", Place: 1}, {Name: "bo", Place: 2}}
	ended := time.Date(2026, 12, 25, 18, 0, 0, 0, time.UTC)

	ladder := rating.Ladder{Store: store, Key: "rating/rally"}
	ladder.Season = func(t time.Time) string { return t.Format("2006-01") }
	for range 2 { // the second delivery changes nothing
		changes, err := ladder.Record(ctx, rating.Match{ID: "match-1", At: ended, Races: [][]scoring.Result{race}})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s %+d\n", changes[0].Player, changes[0].After.Points()-changes[0].Before.Points())
	}

	boards, err := scoring.NewBoards(store)
	if err != nil {
		log.Fatal(err)
	}
	top, err := boards.Page(ctx, "rating/rally/season/2026-12", 0, 100)
	if err != nil {
		log.Fatal(err)
	}
	for _, placing := range top {
		fmt.Println(placing.Rank, placing.Player, placing.Points)
	}
	// Output:
	// ann +210
	// ann +210
	// 1 ann 1110
	// 2 bo 814
}
