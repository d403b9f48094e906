package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/racekit-go/racekit/examples/internal/backend"
	"github.com/racekit-go/racekit/netplay/host"
)

// The program starts itself again, in a role.
const (
	roleVariable, dataVariable = "RACEKIT_LOADTEST_ROLE", "RACEKIT_LOADTEST_DATA"
	hostRole, relayRole        = "host", "relay"
)

// play is the child. It answers each line of its input with its CPU time, and ends with its input.
func play(role string, out io.Writer) error {
	go func() {
		for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
			fmt.Fprintln(os.Stdout, cpuTime())
		}
		os.Exit(0)
	}()
	const anyPort = "127.0.0.1:0"
	if role == hostRole {
		return backend.Run(backend.Options{Addr: anyPort, Data: os.Getenv(dataVariable), Laps: 100, Crowd: true}, out)
	}
	listener, err := net.Listen("tcp", anyPort)
	if err != nil {
		return err
	}
	r := new(relay)
	go r.run()
	fmt.Fprintf(out, "Listening on http://%s\n", listener.Addr())
	return http.Serve(listener, r.handler())
}

// process is a running child.
type process struct {
	command   *exec.Cmd
	in        io.WriteCloser
	out       *bufio.Reader
	url, data string
}

func start(role string) (_ *process, err error) {
	p := new(process)
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	p.data, err = os.MkdirTemp("", "racekit")
	if err != nil {
		return nil, err
	}
	p.command = exec.Command(self)
	p.command.Env = append(os.Environ(), roleVariable+"="+role, dataVariable+"="+p.data, "GOMAXPROCS=1")
	out, outErr := p.command.StdoutPipe()
	p.in, err = p.command.StdinPipe()
	if err := errors.Join(outErr, err, p.command.Start()); err != nil {
		return nil, errors.Join(err, os.RemoveAll(p.data))
	}
	p.out = bufio.NewReader(out)
	p.url, err = p.answer()
	if err != nil {
		p.stop()
		return nil, err
	}
	return p, nil
}

// answer returns the last word of the child's next line.
func (p *process) answer() (string, error) {
	line, err := p.out.ReadString('\n')
	return strings.TrimSpace(line[strings.LastIndex(line, " ")+1:]), err
}

func (p *process) stop() {
	_ = p.in.Close()
	_ = p.command.Wait()
	_ = os.RemoveAll(p.data)
}

func (p *process) cpuTime() (time.Duration, error) {
	fmt.Fprintln(p.in)
	text, err := p.answer()
	if err != nil {
		return 0, err
	}
	return time.ParseDuration(text)
}

func (p *process) counters(ctx context.Context) (c host.Counters, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, p.url+"/metrics", nil)
	if err != nil {
		return c, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return c, err
	}
	defer response.Body.Close()
	err = json.NewDecoder(response.Body).Decode(&c)
	return c, err
}
