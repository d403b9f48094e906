package main

import (
	"time"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/weekend"
)

// weekendMode returns a weekend of a few minutes, for eight cars and their spectators.
func weekendMode(laps int) lobby.Mode {
	config := weekend.DefaultConfig()
	config.Break = 15 * time.Second
	config.Review = 0 // this server has no stewards
	config.Sessions = []weekend.Session{
		{Kind: weekend.Practice, Duration: time.Minute},
		{Kind: weekend.Qualifying, Duration: 90 * time.Second, Ghosts: true},
		{Kind: weekend.Race, Laps: laps},
	}
	mode := weekend.Mode("weekend", config)
	mode.Seats, mode.Fill, mode.Spectators = 8, true, 50
	newWeekend := mode.NewGame
	mode.NewGame = func() (lobby.Game, error) {
		game, err := newWeekend()
		if err != nil {
			return nil, err
		}
		return hostedWeekend{game.(*weekend.Weekend)}, nil
	}
	return mode
}

// hostedWeekend lets a room's host move on to the next session, as this server has no logins to name an admin by.
type hostedWeekend struct{ *weekend.Weekend }

// hostsCommand is an admin's command that the room takes only from its host.
type hostsCommand struct{ weekend.Command }

func (hostsCommand) HostOnly() bool { return true }

func (w hostedWeekend) Decode(data []byte) (lobby.Command, error) {
	if c := weekend.Command(data); c != weekend.Swap && c != weekend.RedFlag {
		return hostsCommand{c}, nil
	}
	return w.Weekend.Decode(data)
}

func (w hostedWeekend) Apply(seat int, c lobby.Command) error {
	if hosts, ok := c.(hostsCommand); ok {
		return w.Weekend.Apply(lobby.NoSeat, hosts.Command)
	}
	return w.Weekend.Apply(seat, c)
}
