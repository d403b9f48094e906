package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/examples/internal/clitest"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/rating"
	"github.com/racekit-go/racekit/sim"
)

var binary = clitest.Binary(run)

const header = "race,driver,place,finished\n"

func save(t *testing.T, text string) string {
	file := filepath.Join(t.TempDir(), "results.csv")
	require.NoError(t, os.WriteFile(file, []byte(text), 0o666))
	return file
}

func reportOf(t *testing.T, text string) report {
	return clitest.JSON[report](t, binary, "-results", save(t, text))
}

var savedForms = []string{
	header + "Spa,Ann Lee,1,1\nSpa,Bo,2,1\nSpa,Cy,3,0\nMonza,Cy,1,1\nMonza,Ann Lee,2,1\n",
	"Spa,Ann Lee,1,1\nSpa,Bo,2,1\nSpa,Cy,3,0\nMonza,Cy,1,1\nMonza,Ann Lee,2,1\n",
	"\ufeffClub league\r\n\r\nPos;Fahrer;Team;Finished;Race\r\n3.;Cy;X;FALSCH;Spa\r\n1st;Ann\u00a0Lee;X;WAHR;SPA\r\nP2;Bo;X;Yes;Spa\r\n1;Cy;X;1,0;Monza\r\n2;Ann Lee;X;TRUE;Monza\r\n",
	"race,driver,place\nSpa,Ann Lee,1.0\n,Bo,2E+00\n,Cy,DNF\nMonza,Cy,1\n,ann lee,2\n,Bo,DNS\nTotal,,6\n",
	"event,name,position,status\nSpa,Ann Lee,1,\nSpa,Bo,2,Finished\nSpa,Cy,,Retired\nevent,name,position,status\nMonza,Cy,1,\nMonza,Ann Lee,2,\n",
	"race,driver,place,dnf\nSpa,Ann Lee,1,\nSpa,Bo,2,no\nSpa,Cy,3,gearbox\nMonza,Cy,1,0\nMonza,Ann Lee,2,\n",
}

func TestBeforeIsFromEarlierRacesAlone(t *testing.T) {
	changes, err := rating.Rate(rating.Default(), nil, rating.Match{Races: [][]scoring.Result{{
		{Name: "Ann Lee", Place: 1}, {Name: "Bo", Place: 2}, {Name: "Cy", Place: 3, Retired: true},
	}}})
	require.NoError(t, err)
	r := reportOf(t, savedForms[0])
	assert.Equal(t, []forecast{
		{"Spa", map[string]float64{"Ann Lee": 1500, "Bo": 1500, "Cy": 1500}},
		{"Monza", map[string]float64{"Ann Lee": changes[0].After.Value, "Cy": changes[2].After.Value}},
	}, r.Races)
	assert.Equal(t, 4, r.Pairs)
	assert.Equal(t, 1.5, r.PairsRight)
}

func TestEverySavedFormGivesTheSameRatings(t *testing.T) {
	want := reportOf(t, savedForms[0])
	for _, text := range savedForms[1:] {
		assert.Equal(t, want, reportOf(t, text), text)
	}
}

func TestClassesAndSeasonsAreApart(t *testing.T) {
	r := reportOf(t, "year,race,class,driver,place\n2025,Spa,GT3,A,1\n2025,Spa,GT3,B,2\n2025,Spa,GT4,C,3\n2025,Spa,gt4,D,4\n2026,Spa,GT3,A,1\n2026,Spa,GT3,C,2\n")
	assert.Equal(t, "2026 Spa", r.Races[1].Race)
	assert.Equal(t, r.Races[1].Before["A"], r.Races[1].Before["C"])
}

func TestItRunsWithoutAFile(t *testing.T) {
	r := clitest.JSON[report](t, binary)
	assert.Len(t, r.Races, 30)
	assert.Equal(t, "Ann", r.Drivers[0].Name)
	assert.Contains(t, binary.Output(t), "in the right order")
}

func TestMistakesAreNamed(t *testing.T) {
	crowd := header
	for n := range 129 {
		crowd += fmt.Sprintf("A,d%d,%d,1\n", n, n+1)
	}
	mistakes := map[string][]string{"nowhere.csv": {"-results", "nowhere.csv"}, "-days is -1": {"-days", "-1"}, "-top is 0": {"-top", "0"}}
	for cause, text := range map[string]string{
		"no results":                  header,
		"no place column":             "race,driver\nA,Ann",
		`line 2: place is "0"`:        header + "A,Ann,0,1",
		`line 2: finished is "maybe"`: header + "A,Ann,1,maybe",
		`line 3: finished is ""`:      header + "A,Ann,1,1\nA,Bo,2,",
		"the race is missing":         header + ",Ann,1,1",
		"the driver is missing":       header + "A,,1,1",
		`is in race "A" twice`:        header + "A,Ann,1,1\nA,Ann,2,1",
		"no race has two drivers":     header + "A,Ann,1,1\nB,Bo,1,1",
		"more than 128 drivers":       crowd,
		`column "ended" is unknown`:   "race,driver,place,ended\nA,Ann,1,1\nA,Bo,2,0",
	} {
		mistakes[cause] = []string{"-results", save(t, text)}
	}
	binary.Refuses(t, mistakes)
}

func FuzzReadRaces(f *testing.F) {
	for _, text := range savedForms {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		races, err := readRaces(strings.NewReader(text))
		if err != nil {
			require.ErrorIs(t, err, sim.ErrInvalid)
		}
		for _, race := range races {
			_, err := rating.Rate(rating.Default(), nil, rating.Match{Races: [][]scoring.Result{race.results}})
			require.NoError(t, err)
		}
	})
}
