package capi_test

import (
	"bufio"
	"bytes"
	"context"
	crypto "crypto/rand"
	"encoding/binary"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/netplay"
	"github.com/racekit-go/racekit/netplay/netsim"
	"github.com/racekit-go/racekit/netplay/replica"
	"github.com/racekit-go/racekit/sim"
)

// Each script of the C program in testdata plays a host that is 100 ms away and back, on a simulated clock.
func TestC(t *testing.T) {
	cc := compiler(t)
	sources, err := filepath.Glob("testdata/*.c")
	require.NoError(t, err)
	studio := "studio"
	if runtime.GOOS == "linux" {
		studio += " reporter"
	}
	for _, library := range []struct{ main, scripts string }{
		{"./libracekit", "guards stage circuit drag"},
		{"./example", "kart unpredicted"},
		{"./testdata/studio", studio},
	} {
		path := buildLibrary(t, library.main)
		program := filepath.Join(filepath.Dir(path), "player.exe")
		strict := []string{"-std=c99", "-pedantic", "-Wall", "-Wextra", "-Wpadded", "-Werror", "-I.", "-o", program}
		run(t, cc[0], slices.Concat(cc[1:], strict, sources, []string{path, "-lm"})...)
		for script := range strings.FieldsSeq(library.scripts) {
			t.Run(script, func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) { play(t, program, script) })
			})
		}
	}
}

// The kinds of record that the program is sent. See testdata/player.h.
const (
	timeRecord int32 = iota
	openedRecord
	lostRecord
	messageRecord
)

type record struct {
	kind int32
	data []byte
}

// relay is the program's socket.
type relay struct {
	dial    func(context.Context, string) (netplay.Conn, error)
	conn    netplay.Conn
	arrived chan record // from the latest connection
}

func play(t *testing.T, program, script string) {
	defer func(reader io.Reader) { crypto.Reader = reader }(crypto.Reader)
	crypto.Reader = rand.NewChaCha8([32]byte{}) // from which the host draws each race's luck
	h := startHost(t, 2)
	r := relay{dial: netsim.New(1, netsim.Weather{Delay: 50 * time.Millisecond}).Dial(h.Serve)}
	defer time.Sleep(time.Second) // for the network to pass the hang-up on
	defer r.hangUp()

	// With a buffer, exec would copy in a goroutine, whose wait on the pipe would stop the simulated clock.
	complaints, err := os.Create(filepath.Join(t.TempDir(), "stderr"))
	require.NoError(t, err)
	defer complaints.Close()
	command := exec.CommandContext(t.Context(), program, script)
	command.Dir, command.Stderr = filepath.Dir(program), complaints
	in, err := command.StdinPipe()
	require.NoError(t, err)
	out, err := command.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, command.Start())

	tasks, start := bufio.NewReader(out), time.Now()
	for r.doTasks(t, tasks) && time.Since(start) < 2*time.Minute {
		next := r.next(start)
		message, err := binary.Append(nil, binary.NativeEndian, [2]int32{next.kind, int32(len(next.data))})
		require.NoError(t, err)
		_, _ = in.Write(append(message, next.data...)) // if it has exited, Wait says why
	}
	require.NoError(t, in.Close())
	err = command.Wait()
	require.NoError(t, err, read(t, complaints.Name()))
	assert.Zero(t, h.Counters().Mismatches)
}

// next returns what has arrived, or else waits for the next picture.
func (r *relay) next(start time.Time) record {
	synctest.Wait()
	select {
	case arrived := <-r.arrived:
		return arrived
	default:
	}
	time.Sleep(sim.TickTime)
	now, _ := binary.Append(nil, binary.NativeEndian, time.Since(start).Seconds()) // a float always can be
	return record{timeRecord, now}
}

// doTasks does them up to an idle one, and returns false once the program has exited.
func (r *relay) doTasks(t *testing.T, tasks io.Reader) bool {
	for {
		var head [2]int32
		if binary.Read(tasks, binary.NativeEndian, &head) != nil {
			return false
		}
		data := make([]byte, head[1])
		_, err := io.ReadFull(tasks, data)
		require.NoError(t, err)
		switch replica.TaskKind(head[0]) {
		case replica.Idle:
			return true
		case replica.Dial:
			r.conn, err = r.dial(t.Context(), string(data))
			require.NoError(t, err)
			r.arrived = make(chan record, 1024)
			go listen(r.conn, r.arrived)
		case replica.Write:
			_ = r.conn.Write(data) // listen reports a loss
		case replica.HangUp:
			r.hangUp()
		default:
			t.Fatalf("task %d", head[0])
		}
	}
}

func listen(conn netplay.Conn, arrived chan<- record) {
	arrived <- record{kind: openedRecord}
	for {
		data, err := conn.Read()
		if err != nil {
			arrived <- record{kind: lostRecord}
			return
		}
		arrived <- record{messageRecord, bytes.Clone(data)}
	}
}

func (r *relay) hangUp() {
	if r.conn != nil {
		_ = r.conn.Close()
	}
	r.conn, r.arrived = nil, nil
}
