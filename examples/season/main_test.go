package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/examples/internal/clitest"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

var binary = clitest.Binary(run)

const header = "event,kind,driver,place,points\n"

func save(t *testing.T, text string) string {
	file := filepath.Join(t.TempDir(), "season.csv")
	require.NoError(t, os.WriteFile(file, []byte(text), 0o666))
	return file
}

func tableOf(t *testing.T, text string, flags ...string) []driver {
	return clitest.JSON[report](t, binary, append(flags, "-results", save(t, text))...).Drivers
}

var savedForms = []string{
	header + "Spa,sprint,Bo,1,2\nSpa,race,Ann Lee,1,12.5\nSpa,race,Bo,2,10.5\nSpa,race,Cy,DNF,0\n",
	"Spa,sprint,Bo,1,2\nSpa,race,Ann Lee,1,12.5\nSpa,race,Bo,2,10.5\nSpa,race,Cy,DNF,0\n",
	"\ufeffClub season\r\n\r\nPos;Fahrer;Team;Pts;Type;Event\r\nRet;Cy;X;;Race;Spa\r\n1st;Bo;X;2;Sprint;Spa\r\nP2;Bo;X;10,5;Race;SPA\r\n1.;Ann\u00a0Lee;Y;12,5;Race;Spa\r\n",
	header + "Spa,sprint,bo,1,2\n,race,Ann Lee,1.0,12.5\n,,Bo,2.0,10.5\n,,Cy,DNF,-\nTotal,,,4,25\n",
	header + "Spa,sprint,Bo,1,2\n,,Total,,2\n" + header + "Spa,race,Ann Lee,1,12.5\nSpa,race,Bo,2,10.5\nSpa,race,Cy,NC,\n,,Total,3,23\n",
	"round,session,name,position,status,points\n1,S,Bo,1,,2\n1,R,Ann Lee,1,,12.5\n1,R,Bo,2,Retired,10.5\n1,R,Cy,,DNF,0\n",
}

func TestEverySavedFormGivesTheSameTable(t *testing.T) {
	for _, text := range savedForms {
		assert.Equal(t, []driver{{"Ann Lee", 1, 12.5}, {"Bo", 2, 12.5}, {"Cy", 3, 0}}, tableOf(t, text), text)
	}
}

func TestOnlyNumberedPlacesInRacesCountBack(t *testing.T) {
	text := "event,kind,driver,place\n" +
		"A,race,Ann,19\nA,race,Bo,21\nA,race,Fay,DNF\nA,race,Eli,DNF\nA,race,Dee,DNS\nB,race,Bo,19\nB,race,Ann,DNF\nB,sprint,Cy,9\nB,race,Cy,20\n"
	assert.Equal(t, []driver{{"Bo", 1, 0}, {"Ann", 2, 0}, {"Cy", 3, 0}, {"Fay", 4, 0}, {"Eli", 5, 0}, {"Dee", 6, 0}}, tableOf(t, text))
}

func TestATableIsUsedWithoutPoints(t *testing.T) {
	const text = "event,kind,driver,place\nA,race,Ann,1\nA,race,Bo,3\nA,race,Cy,DNF\nA,sprint,Bo,1\nA,sprint,Cy,DSQ\n"
	assert.Equal(t, []driver{{"Ann", 1, 25}, {"Bo", 2, 23}, {"Cy", 3, 0}}, tableOf(t, text))
	assert.Equal(t, []driver{{"Bo", 1, 8}, {"Cy", 2, 0}}, tableOf(t, text, "-points", "9,6,4.5", "-best-of", "1", "-exclude", "ann"))
}

func TestTheFilesPointsStandWhateverThePlace(t *testing.T) {
	assert.Equal(t, []driver{{"Cy", 1, 3}, {"Bo", 2, 0.14}, {"Ann", 3, -5}},
		tableOf(t, header+"A,race,Ann,1,10\nA,race,Bo,DNF,0.14\nA,race,Cy,DSQ,3\nB,race,Ann,DSQ,-15\n"))
}

func TestNamesakesAreTwoDrivers(t *testing.T) {
	assert.Equal(t, []driver{{"Jo", 1, 43}, {"Jo", 2, 18}}, tableOf(t, "event,driver id,driver,place\nA,1,J,1\nA,01,Jo,2\nB,1,Jo,2\n"))
	r := clitest.JSON[report](t, binary, "-results", save(t, "event,driver,place\nA,JO,1\nA,Jo,2\n"))
	assert.Equal(t, report{[]driver{{"JO", 1, 25}, {"Jo", 2, 18}}, []string{`"JO" and "Jo" are counted as two drivers.`}}, r)
}

func TestItRunsWithoutAFile(t *testing.T) {
	assert.Len(t, clitest.JSON[report](t, binary).Drivers, 12)
	assert.Contains(t, binary.Output(t), "Podiums")
}

var badFiles = map[string]string{
	"no results":                  header,
	"no place column":             "event,driver\nA,Ann",
	`line 2: place is "0"`:        header + "A,race,Ann,0,1",
	`line 2: kind is "practice"`:  header + "A,practice,Ann,1,1",
	`points is "ten"`:             header + "A,race,Ann,1,ten",
	"line 2: points is missing":   header + "A,race,Ann,1,\nA,race,Bo,2,18",
	"beyond 1000":                 header + "A,race,Ann,1,1e9",
	"the event is missing":        header + ",race,Ann,1,1",
	"the driver is missing":       header + "A,race,,1,1",
	"on line 2 too":               header + "A,race,Ann,1,1\nA,race,Ann,2,1",
	"a table is of one season":    "year,event,driver,place\n2025,A,Ann,1\n2026,A,Ann,1",
	`column "awarded" is unknown`: "event,driver,place,awarded\nA,Ann,1,9",
	`column "format" is unknown`:  "event,driver,place,format\nA,Ann,1,Sprint",
}

func TestMistakesAreNamed(t *testing.T) {
	mistakes := map[string][]string{
		"nowhere.csv": {"-results", "nowhere.csv"}, "commas between": {"-points", "10,NaN"}, "BestOf is -1": {"-best-of", "-1"},
		`no driver "Zed"`: {"-exclude", "Zed"}, "has its own points": {"-points", "1", "-results", save(t, savedForms[0])},
	}
	for cause, text := range badFiles {
		mistakes[cause] = []string{"-results", save(t, text)}
	}
	binary.Refuses(t, mistakes)
}

func FuzzReadSeason(f *testing.F) {
	for _, text := range savedForms {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		s, err := readSeason(strings.NewReader(text))
		if err != nil {
			require.ErrorIs(t, err, sim.ErrInvalid)
			return
		}
		_, err = scoring.Rank(scoring.Config{System: scoring.Table{0}}, s.rounds...)
		require.NoError(t, err)
	})
}
