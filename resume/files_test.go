package resume_test

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/resume"
	"github.com/racekit-go/racekit/sim"
)

// withColumn returns three cars, under a header that lacks both class and retired, with one more column.
func withColumn(heading, ann, bo, cy string) string {
	return fmt.Sprintf("name,laps,fraction,%s\nAnn,9,1,%s\nBo,8,0.5,%s\nCy,7,0.25,%s\n", heading, ann, bo, cy)
}

func TestAFieldsClassesAreFoundUnderOtherHeadings(t *testing.T) {
	want := []resume.Car{car("Ann", "LMP", 9, 1), car("Bo", "GT", 8, 0.5), car("Cy", "GT", 7, 0.25)}
	for _, heading := range []string{"Vehicle Class", "Klasse", "Catégorie", "Cate\u0301gorie"} {
		assert.Equal(t, want, must(resume.ReadField(strings.NewReader(withColumn(heading, "LMP", "GT", "GT")))), heading)
	}
}

func TestOneClassInSeveralSpellingsIsOne(t *testing.T) {
	for want, file := range map[string]string{
		"Élite":  withColumn("class", "Élite", "E\u0301lite", "élite"),
		"GT 3":   withColumn("class", "ＧＴ３", "GT\u00a03", "GT 3"),
		"Pro-Am": withColumn("class", "Pro–Am", "Pro-Am\u200b", "Pro-Am"),
	} {
		for _, c := range must(resume.ReadField(strings.NewReader(file))) {
			assert.Equal(t, want, c.Class)
		}
	}
}

func TestAStatusRetiresACar(t *testing.T) {
	for _, file := range []string{
		withColumn("Status", "Running", "DNF", ""),
		withColumn("FinishStatus", "Finished Normally", "d.s.q.", "-"),
		withColumn("Retired", "FALSCH", "WAHR", "nein"),
		withColumn("Retired,Status", "no,Leading", "yes,Gearbox", ",In pit"),
		withColumn("Retired,Status", "", ",DNF", ""),
	} {
		field := must(resume.ReadField(strings.NewReader(file)))
		assert.Equal(t, []bool{false, true, false}, []bool{field[0].Retired, field[1].Retired, field[2].Retired}, file)
	}
}

func TestColumnsThatCannotMatterAreLeftOut(t *testing.T) {
	want := []resume.Car{car("Ann", "", 9, 1), car("Bo", "", 8, 0.5), car("Cy", "", 7, 0.25)}
	for _, file := range []string{
		"#,Car,Driver,Team,Laps,Fraction\n1,911,Ann,Red,9,1\n2,911,Bo,Red,8,0.5\n3,296,Cy,Blue,7,0.25",
		"Team,Car,Laps,Fraction\nRed,Ann,9,1\nRed,Bo,8,0.5\nBlue,Cy,7,0.25",
		withColumn("BestLap (s),Tyres", "1:30.1,Soft", "1:31.0,Hard", "1:32.4,Soft"),
		withColumn("Sponsor note", "Acme", "Acme", "Zenith"),
		withColumn("Checked by", "Di", "Di", "Di"),
		withColumn("Ballast", "20", "20", "0"),
	} {
		assert.Equal(t, want, must(resume.ReadField(strings.NewReader(file))), file)
	}
}

func TestWhatMayMatterInAFieldIsNamed(t *testing.T) {
	for file, cause := range map[string]string{
		withColumn("クラス", "LMP", "GT", "GT"):                       `line 1: column "クラス" is unknown; call it class`,
		withColumn("Team division", "1", "2", "2"):                 `column "Team division" is unknown`,
		withColumn(",Retired", "LMP", "GT", "TC"):                  `column "" is unknown; call it class, or add "note" to the heading of column 4`,
		withColumn("Class,Zustand", "GT", "GT,Motorschaden", "GT"): `column "Zustand" is unknown; call it status or retired`,
		withColumn("Status", "Running", "Out", ""):                 `line 3: status is "Out"`,
		withColumn("Status", "1", "0", "1"):                        `line 2: status is "1"`,
		withColumn("Retired", "0", "-1", "0"):                      `line 3: retired is "-1"`,
		withColumn("Gap", "", "DNF", "+2 laps"):                    `line 3: column 4, "Gap", says "DNF"`,
		withColumn("Retired,Status", "no", "no,DNF", "no"):         `line 3: column 5, "status", says "DNF"`,
		withColumn("Class,Category", "GT,Pro", "GT,Am", "GT,Am"):   `two columns give class: "Class" and "Category"`,
		"name,laps,fraction\nAnn,9,1\n# 7,8,0.5":                   `line 3: "# 7" could be a name or a comment`,
		"Ann,GT,9,1,no,DNF":                                        "line 1: want 3 to 5 columns",
		"José,9,1\nJose\u0301,8,0.5":                               "is on line 1 too",
		"Driver,Car,Laps,Fraction\n,7,9,1":                         "line 2: the name, in column 1, is missing",
	} {
		_, err := resume.ReadField(strings.NewReader(file))
		assert.ErrorIs(t, err, sim.ErrInvalid, file)
		assert.ErrorContains(t, err, cause, file)
	}
}

func TestBatchFilesLoseNoLineAndNoLetter(t *testing.T) {
	grid, _, err := resume.DefaultBatch().Read(strings.NewReader("/editgrid 1 Ann\r/editgrid 2 Bo\r"), strings.NewReader("/forwardseconds 5"))
	require.NoError(t, err)
	assert.Equal(t, []resume.Slot{{Name: "Ann"}, {Name: "Bo"}}, grid)

	_, _, err = resume.DefaultBatch().Read(strings.NewReader("/editgrid 1 M\xfcller"), strings.NewReader("/forwardseconds 5"))
	assert.ErrorContains(t, err, "line 1: invalid value: a character is not UTF-8")
}

func TestTheRunbookSaysHowLongALapsFileRuns(t *testing.T) {
	const commandsASecond = 5
	grid := make([]resume.Slot, 40)
	for i := range grid {
		grid[i] = resume.Slot{Name: fmt.Sprint("Car ", i), Laps: 300}
	}
	_, lapsFile, err := resume.DefaultBatch().Files(grid, 0)
	require.NoError(t, err)
	minutes := bytes.Count(lapsFile, []byte("\n")) / commandsASecond / 60
	assert.Contains(t, string(must(os.ReadFile("../docs/resuming.md"))), fmt.Sprintf("40 cars at 300 laps take %d minutes", minutes))
}
