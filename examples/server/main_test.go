package main

import (
	"bufio"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/examples/internal/clitest"
)

func TestMain(m *testing.M) {
	if os.Getenv("BE_THE_SERVER") == "" {
		os.Exit(m.Run())
	}
	go func() { // it goes when the test that started it does
		_, _ = io.Copy(io.Discard, os.Stdin)
		os.Exit(1)
	}()
	main()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// server is this program, in a process of its own.
type server struct {
	t         *testing.T
	process   *exec.Cmd
	url, data string
	path      string // where it looks for Go
}

// startServer starts one on a machine without Go.
func startServer(t *testing.T) *server { return startServerIn(t, t.TempDir(), "") }

func startServerIn(t *testing.T, data, path string) *server {
	s := &server{t: t, url: "127.0.0.1:0", data: data, path: path}
	s.start()
	t.Cleanup(s.kill)
	return s
}

func (s *server) start() {
	s.process = exec.Command(os.Args[0], "-addr", strings.TrimPrefix(s.url, "http://"), "-data", s.data, "-laps", "1")
	s.process.Env, s.process.Stderr = append(os.Environ(), "BE_THE_SERVER=1", "PATH="+s.path), s.t.Output()
	must(s.process.StdinPipe())
	out := bufio.NewReader(must(s.process.StdoutPipe()))
	require.NoError(s.t, s.process.Start())
	s.url = strings.Fields(must(out.ReadString('\n')))[2]
}

func (s *server) kill() {
	_ = s.process.Process.Kill()
	_ = s.process.Wait()
}

func (s *server) get(path string) string {
	response := must(http.Get(s.url + path))
	defer response.Body.Close()
	return string(must(io.ReadAll(response.Body)))
}

func TestItServesThePageAndRefusesMistakes(t *testing.T) {
	s := startServer(t)
	for path, text := range map[string]string{
		"/": "<canvas", "/main.js": "import", "/modes/kart.js": "import", "/js/src/index.js": "connect", "/metrics": `"Rooms":0`,
	} {
		assert.Contains(t, s.get(path), text)
	}
	assert.Contains(t, s.get("/racekit.wasm"), "needs Go")
	assert.Contains(t, s.get("/racekit.json"), `"phase":"none"`)
	damaged := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(damaged, "ResumeRace.json"), []byte("enable"), 0o666))
	clitest.Binary(run).Refuses(t, map[string][]string{
		"no other process may have it open": {"-data", s.data, "-addr", "127.0.0.1:0"}, "ResumeRace.json": {"-data", damaged, "-addr", "127.0.0.1:0"},
		"-laps": {"-laps", "0"}, "listen": {"-data", t.TempDir(), "-addr", strings.TrimPrefix(s.url, "http://")},
	})
}
