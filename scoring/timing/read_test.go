package timing_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/scoring/timing"
	"github.com/racekit-go/racekit/sim"
)

var savedForms = []string{
	"car,class,time\nAnn,GT,1:12.605\nAnn,GT,1:40:48.134\nBo,GT,75.5\n",
	"Bo,GT,75.5\nAnn,GT,100:48.134\nAnn,GT,1'12.605",
	"\ufeffRace 1, Sunday\r\n\r\nZeit;Klasse;Fahrzeug\r\n6048,134;GT;Ann\r\n72,605;gt;Ann\r\n01:15,5;GT;Bo\r\n",
	"Ann\tGT\t00:01:12.605\nAnn\t\t1:40:48.134\nBo\tGT\t1:15.500\n",
	"NUMBER; LAP_TIME; ELAPSED; DRIVER_NAME; CLASS;\nAnn;1:12.605;1:12.605;X;GT;\nAnn;9:00;1:40:48.134;Y;GT;\nBo;1:15.5;1:15.5;Z;GT;\n",
}

func TestEverySavedFormGivesTheSameSheets(t *testing.T) {
	const ms = time.Millisecond
	for _, text := range savedForms {
		sheets, err := timing.ReadCrossings(strings.NewReader(text))
		require.NoError(t, err, text)
		assert.Equal(t, []timing.Sheet{{"Ann", "GT", []time.Duration{72_605 * ms, 6_048_134 * ms}}, {"Bo", "GT", []time.Duration{75_500 * ms}}}, sheets, text)
	}
	for _, text := range []string{"7;72,605", "7;72.605", `7,"72,605"`} {
		sheets, err := timing.ReadCrossings(strings.NewReader(text))
		require.NoError(t, err, text)
		assert.Equal(t, []time.Duration{72_605 * ms}, sheets[0].Times, text)
	}
}

var badFiles = map[string]string{
	"":                                    "no crossings",
	"7,GT,1:72.6":                         `line 1: time is "1:72.6"`,
	"7,GT,60\n7,GT,-5":                    "line 2: time is \"-5\", which is before the start",
	"7,GT,1e9":                            "over 1000 hours",
	"7,GT,60\n7,TC,120":                   `line 2: car "7" is in class "TC" here`,
	"7,GT,1:00\n#8,GT,1:01":               `line 2: "#8" could be a name or a comment`,
	"car,class,time\n,GT,60":              "line 2: the car",
	"car,class,time\n7,GT,1:12,605":       "line 2: 4 cells",
	"car,class,lap time\n7,GT,60":         "no time column",
	"car,group,time\n7,A,60\n8,B,61":      `column "group" is unknown`,
	"no,car,time\n7,M3,1\n8,M3,2\n7,M3,9": "one car has several numbers",
}

func TestABadFileNamesItsCause(t *testing.T) {
	for text, cause := range badFiles {
		_, err := timing.ReadCrossings(strings.NewReader(text))
		assert.ErrorIs(t, err, sim.ErrInvalid, text)
		assert.ErrorContains(t, err, cause, text)
	}
}

func FuzzReadCrossings(f *testing.F) {
	for _, text := range savedForms {
		f.Add(text)
	}
	for text := range badFiles {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		sheets, err := timing.ReadCrossings(strings.NewReader(text))
		if err != nil {
			require.ErrorIs(t, err, sim.ErrInvalid)
			return
		}
		s := entered(t, timing.DefaultConfig())
		for _, car := range sheets {
			require.NoError(t, s.Add(car.Name, car.Class))
			require.True(t, slices.IsSorted(car.Times))
			for _, at := range car.Times {
				require.NoError(t, s.Cross(car.Name, timing.Line, at))
			}
		}
	})
}

// lapsOf gives each car of a file as its name and its number of crossings.
func lapsOf(t *testing.T, text string) (cars []string) {
	sheets, err := timing.ReadCrossings(strings.NewReader(text))
	require.NoError(t, err, text)
	for _, car := range sheets {
		cars = append(cars, fmt.Sprint(car.Name, " ", len(car.Times)))
	}
	return cars
}

func TestARowOfTotalsIsNotTakenForACar(t *testing.T) {
	const header, rows = "car,class,time\n", "7,GT,72.605\n8,GT,75.125\n"
	for _, text := range []string{
		header + rows + "Total,,147.73", header + "TOTAL:,GT,2:28\n" + rows, header + rows + "Total,,", header + rows + "Total,,2",
		header + "7,GT,72.605\n7 Total,,72.605\n8,GT,75.125\n8 Total,,75.125\nGrand Total,,147.73",
		"7,72.605\nTotal,72.605\n8,75.125\nTotal,75.125", "7,72.605\n8,75.125\nGesamt,147.73",
	} {
		assert.Equal(t, []string{"7 1", "8 1"}, lapsOf(t, text), text)
	}
	assert.Equal(t, []string{"7 1", "8 1", "Total 2", "Total Racing 1"}, lapsOf(t, header+rows+"Total,GT,76\nTotal,GT,152\nTotal Racing,,77"))
	_, err := timing.ReadCrossings(strings.NewReader(header + "Total,GT,76\n" + rows))
	assert.ErrorContains(t, err, `line 2: "Total" could be a total or a car`)
}

func TestOneCarTypedTwoWaysIsOneCar(t *testing.T) {
	for _, typed := range []string{
		"Zoë\u00a0Lee", "Zoë  Lee", "Zoë\u3000Lee", "Zoë\u202fLee", "Zoë Lee\u200b", "\ufeffZoë Lee", "Zo\u00adë Lee", "Zoë\u200bLee",
		"Zoe\u0308 Lee", "Ｚoë Lee", "zoë lee", "ZOË LEE",
	} {
		assert.Equal(t, []string{"Bo 3", "Zoë Lee 3"}, lapsOf(t, "Zoë Lee,90\nBo,91\n"+typed+",180\nBo,182\nZoë Lee,270\nBo,273"), typed)
	}
}

func TestCarsWithLikeNamesThatLapTogetherAreTwo(t *testing.T) {
	assert.Equal(t, []string{"01 1", "1 1"}, lapsOf(t, "1,90\n01,180"))
	assert.Equal(t, []string{"7A 2", "7a 2"}, lapsOf(t, "7a,90\n7A,135\n7a,180\n7A,225"))
	assert.Equal(t, []string{"ANN 1", "Ann 1"}, lapsOf(t, "Ann,GT,90\nANN,TC,180"))
	assert.Equal(t, []string{"Nº 7 1"}, lapsOf(t, "Nº 7,90"))
}
