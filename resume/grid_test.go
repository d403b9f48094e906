package resume_test

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/racekit-go/racekit/resume"
	"github.com/racekit-go/racekit/sim"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func car(name, class string, laps int, fraction float64) resume.Car {
	return resume.Car{Name: name, Class: class, Laps: laps, Fraction: fraction}
}

// lineUp returns a grid as names and laps.
func lineUp(field ...resume.Car) string {
	var slots []string
	for _, slot := range must(resume.ByClass{}.Grid(field)) {
		slots = append(slots, fmt.Sprint(slot.Name, ":", slot.Laps))
	}
	return strings.Join(slots, " ")
}

func TestTheReferenceFieldInAnyOrder(t *testing.T) {
	field := []resume.Car{
		car("1", "Red", 20, 1), car("2", "Red", 20, 0.93), car("3", "Red", 20, 0.85), car("4", "Red", 20, 0.33),
		car("5", "Green", 19, 0.24), car("6", "Red", 18, 0.74), car("7", "Green", 18, 0.66), car("8", "Green", 18, 0.58),
		car("9", "Red", 18, 0.5), car("10", "Green", 18, 0.42), car("11", "Green", 18, 0.12),
	}
	rapid.Check(t, func(t *rapid.T) {
		require.Equal(t, "1:20 2:20 3:20 6:18 9:18 4:20 5:19 11:18 7:19 8:19 10:19", lineUp(rapid.Permutation(field).Draw(t, "field")...))
	})
}

func TestTiesWholeLapsRetirementsAndCarsBehindTheStart(t *testing.T) {
	wreck := car("wreck", "B", 9, 0.9)
	wreck.Retired = true
	assert.Equal(t, "a:9 b:9 c:8 d:6", lineUp(car("d", "", 6, 0.1), car("c", "", 8, 0.1), car("b", "", 9, 0.1), car("a", "", 9, 0.1)))
	assert.Equal(t, "a:9 b:8 c:9", lineUp(car("a", "", 9, 0.3), car("b", "", 8, 0.3), car("c", "", 8, math.Nextafter(0.3, 1))))
	assert.Equal(t, "a:8 b:7 c:7 wreck:9", lineUp(wreck, car("a", "A", 8, 1), car("b", "B", 7, 0.2), car("c", "B", 6, 0.8)))
	assert.Equal(t, "a:0 b:0 stalled:0", lineUp(car("stalled", "", -1, 0.99), car("b", "", 0, 0.5), car("a", "", 0, 1)))
}

var anyField = rapid.Custom(func(t *rapid.T) (field []resume.Car) {
	fraction := rapid.OneOf(rapid.Float64Range(0, 1), rapid.SampledFrom([]float64{0, 0.1, 0.7, 1}))
	for _, name := range rapid.SliceOfNDistinct(rapid.StringMatching(`[\pL\pN/#"+]([\pL\pN /#";,]{0,8}\pL)?`), 1, 60, rapid.ID).Draw(t, "names") {
		c := car(name, rapid.SampledFrom([]string{"", "GT", "LMP"}).Draw(t, "class"), rapid.IntRange(-1, 45).Draw(t, "laps"), fraction.Draw(t, "fraction"))
		c.Retired = rapid.IntRange(0, 9).Draw(t, "retired") == 9
		field = append(field, c)
	}
	return field
})

func TestAnyGridKeepsItsCarsClassesAndGaps(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		field := anyField.Draw(t, "field")
		grid := must(resume.ByClass{}.Grid(field))
		require.Equal(t, grid, must(resume.ByClass{}.Grid(rapid.Permutation(field).Draw(t, "shuffled"))))
		require.Len(t, grid, len(field))
		for _, c := range field {
			own := slices.IndexFunc(grid, func(s resume.Slot) bool { return s.Name == c.Name })
			first := slices.IndexFunc(grid, func(s resume.Slot) bool { return s.Class == c.Class })
			require.False(t, slices.ContainsFunc(grid[first:own], func(s resume.Slot) bool { return s.Class != c.Class }), "classes are mixed")
			require.GreaterOrEqual(t, grid[own].Laps, c.Laps)
			leader := field[slices.IndexFunc(field, func(c resume.Car) bool { return c.Name == grid[first].Name })]
			if c.Retired {
				require.Equal(t, max(c.Laps, 0), grid[own].Laps)
				continue
			}
			require.LessOrEqual(t, grid[own].Laps, grid[first].Laps)
			if c.Laps >= 0 && leader.Laps >= 0 {
				require.InDelta(t, float64(leader.Laps-c.Laps)+leader.Fraction-c.Fraction, float64(grid[first].Laps-grid[own].Laps)+0.5, 0.5+1e-9)
			}
		}
	})
}

func TestBadFieldsNameTheCause(t *testing.T) {
	for cause, field := range map[string][]resume.Car{
		"number of cars": nil, `"a" is there twice`: {car("a", "", 1, 0), car("a", "", 2, 0)},
		"fraction is 1.5": {car("a", "", 1, 1.5)}, "NaN": {car("a", "", 1, math.NaN())}, "laps is -2": {car("a", "", -2, 0)},
	} {
		_, err := resume.ByClass{}.Grid(field)
		require.ErrorIs(t, err, sim.ErrInvalid)
		assert.ErrorContains(t, err, cause)
	}
}

func TestBatchFilesReadBackToTheSameGridLapsAndTime(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		grid, clock := must(resume.ByClass{}.Grid(anyField.Draw(t, "field"))), time.Duration(rapid.Int64Range(0, 1e14).Draw(t, "clock"))
		gridFile, lapsFile, err := resume.DefaultBatch().Files(grid, clock)
		require.NoError(t, err)
		read, readClock, err := resume.DefaultBatch().Read(bytes.NewReader(gridFile), bytes.NewReader(lapsFile))
		require.NoError(t, err)
		for i, slot := range grid {
			grid[i] = resume.Slot{Name: slot.Name, Laps: slot.Laps}
		}
		require.Equal(t, grid, read)
		require.Equal(t, clock.Round(time.Second), readClock)
	})
}

func TestBatchFilesAreCommandsInStepsOfTen(t *testing.T) {
	batch, grid := resume.Batch{TimeCommand: "/Skip"}, []resume.Slot{{Name: "Ann Lee", Laps: 23}, {Name: "ann"}}
	gridFile, lapsFile, err := batch.Files(grid, 3599600*time.Millisecond)
	require.NoError(t, err)
	assert.Equal(t, "/editgrid 1 Ann Lee\r\n/editgrid 2 ann\r\n", string(gridFile))
	assert.Equal(t, "/changelaps +10 Ann Lee\r\n/changelaps +10 Ann Lee\r\n/changelaps +3 Ann Lee\r\n/Skip 3600\r\n", string(lapsFile))
	require.Len(t, batch.Warnings(grid), 1)
	assert.Contains(t, batch.Warnings(grid)[0], `"ann" is the start of "Ann Lee"`)

	edited, _, err := batch.Read(strings.NewReader("\ufeff/EditGrid  1\tAnn Lee \n\n/editgrid 2 ann"), bytes.NewReader(lapsFile))
	require.NoError(t, err)
	assert.Equal(t, grid, edited)
	for cause, laps := range map[string]string{"ends before its time": string(lapsFile[:50]), "line 1": "/changelaps +1 Bo", "the change is 11": "/changelaps +11 ann", "whole number": "hello"} {
		_, _, err := batch.Read(bytes.NewReader(gridFile), strings.NewReader(laps))
		assert.ErrorContains(t, err, cause)
	}
}

func TestANameCannotAddACommand(t *testing.T) {
	for _, name := range []string{"a\r\n/kick b", "a\n", "a\u2028b", "a\u0085b", "a\x1a", "a\x00", " a", "\xff", ""} {
		_, _, err := resume.DefaultBatch().Files([]resume.Slot{{Name: name}}, 0)
		assert.ErrorIs(t, err, sim.ErrInvalid, "%q", name)
	}
	assert.ErrorIs(t, resume.Batch{TimeCommand: "/a\n/b"}.Validate(), sim.ErrInvalid)
}

func FuzzBatch(f *testing.F) {
	f.Add("/editgrid 1 a b\r\n", "/changelaps +3 a b\r\n/forwardseconds 5\r\n")
	f.Fuzz(func(t *testing.T, gridFile, lapsFile string) {
		grid, clock, err := resume.DefaultBatch().Read(strings.NewReader(gridFile), strings.NewReader(lapsFile))
		if err != nil {
			require.ErrorIs(t, err, sim.ErrInvalid)
		} else if g, l, err := resume.DefaultBatch().Files(grid, clock); err == nil {
			again, _, err := resume.DefaultBatch().Read(bytes.NewReader(g), bytes.NewReader(l))
			require.NoError(t, err)
			require.Equal(t, grid, again)
		}
	})
}

func TestAFieldIsReadAsPeopleSaveIt(t *testing.T) {
	want := []resume.Car{car("Lee, Ann", "GT", 20, 1), car("7", "GT", 19, 0.25)}
	for _, file := range []string{
		"name,class,laps,fraction\n\"Lee, Ann\",GT,20,1\n7,GT,19,0.25\n",
		"\ufeffSix hours\r\n\r\nFraction;Laps;Driver;Class;Retired\r\n1,00;20;Lee, Ann;GT;no\r\n;;;\r\n0,25;19;7;gt;\r\n",
		"Lee, Ann\tGT\t20\t1\n7\tGT\t19.0\t.25",
	} {
		assert.Equal(t, want, must(resume.ReadField(strings.NewReader(file))), file)
	}
	for cause, file := range map[string]string{
		"line 3: the name": "name,laps,fraction\na,1,1\na,1,0", "line 2: fraction is 93": "name,laps,fraction\na,1,93",
		"whole number": "a,GT,1.5,1", "no fraction column": "name,laps\na,1", "no cars": "", "yes or no": "a,GT,1,1,maybe",
	} {
		_, err := resume.ReadField(strings.NewReader(file))
		require.ErrorIs(t, err, sim.ErrInvalid, cause)
		assert.ErrorContains(t, err, cause)
	}
}

func FuzzReadField(f *testing.F) {
	f.Add("name;class;laps;fraction\na;GT;3;0,5\n")
	f.Fuzz(func(t *testing.T, file string) {
		if field, err := resume.ReadField(strings.NewReader(file)); err != nil {
			require.ErrorIs(t, err, sim.ErrInvalid)
		} else {
			require.Len(t, must(resume.ByClass{}.Grid(field)), len(field))
		}
	})
}

func ExampleByClass() {
	grid, err := resume.ByClass{}.Grid([]resume.Car{
		{Name: "Ann", Class: "LMP", Laps: 20, Fraction: 1},
		{Name: "Bo", Class: "GT", Laps: 18, Fraction: 0.9},
		{Name: "Cy", Class: "GT", Laps: 19, Fraction: 0.1},
		{Name: "Di", Class: "LMP", Laps: 19, Fraction: 0.5},
	})
	if err != nil {
		panic(err)
	}
	for _, slot := range grid {
		fmt.Println(slot.Name, slot.Class, slot.Laps)
	}
	// Output:
	// Ann LMP 20
	// Di LMP 19
	// Cy GT 19
	// Bo GT 19
}
