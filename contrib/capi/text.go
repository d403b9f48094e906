package capi

// #include "exports.h"
import "C"

import (
	"encoding/json"
	"errors"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/netplay/wire"
)

func textOf(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}

func jsonOf[T any](value *T) (string, error) {
	if value == nil {
		return "", nil
	}
	text, err := json.Marshal(value)
	return string(text), err
}

// refusalOf gives the client's own reasons the same form as the server's.
func refusalOf(err error) (refusal *wire.Error) {
	if err != nil && !errors.As(err, &refusal) {
		return &wire.Error{Code: "closed", Text: err.Error(), Fatal: true, Request: "join"}
	}
	return refusal
}

// pick returns one of a list, or an error and a blank.
func pick[T any](list []T, index int) (*T, error) {
	if index < 0 || index >= len(list) {
		return new(T), check.Invalid("index is %d, and the picture has %d of those", index, len(list))
	}
	return &list[index], nil
}

func (c *client) text(which C.int32_t, index int) (string, error) {
	p, v := &c.picture, &c.picture.view
	switch which {
	case C.RK_TEXT_ERROR:
		return textOf(c.failure), nil
	case C.RK_TEXT_LINK_ERROR:
		return textOf(v.Err), nil
	case C.RK_TEXT_REFUSAL:
		return jsonOf(refusalOf(p.refusal))
	case C.RK_TEXT_TOKEN:
		return v.Token, nil
	case C.RK_TEXT_STATE:
		return jsonOf(v.State)
	case C.RK_TEXT_CUSTOM:
		return string(v.Custom), nil
	case C.RK_TEXT_NOTICE:
		notice, err := pick(p.notices, index)
		if err != nil {
			return "", err
		}
		return jsonOf(notice)
	case C.RK_TEXT_CAR_NAME:
		car, err := pick(v.Race.Cars, index)
		return car.Name, err
	case C.RK_TEXT_CAR_KIND:
		if _, err := pick(v.Race.Cars, index); err != nil {
			return "", err
		}
		return v.Specs[index].Kind, nil
	case C.RK_TEXT_CAR_CLASS:
		car, err := pick(v.Race.Cars, index)
		return car.Class, err
	case C.RK_TEXT_EVENT_NAME:
		event, err := pick(p.events, index)
		return event.Name, err
	case C.RK_TEXT_EVENT_DATA:
		event, err := pick(p.events, index)
		return event.Data, err
	case C.RK_TEXT_PROP_NAME:
		prop, err := pick(p.props, index)
		return prop.Name, err
	}
	return "", check.Invalid("this library has no text %d", which)
}

//export rk_read_text
func rk_read_text(handle C.rk_client, which, index C.int32_t, to *C.char, capacity C.int32_t, length *C.int32_t) C.rk_status {
	return with(handle, func(c *client) error {
		text, err := c.text(which, int(index))
		if err != nil {
			return err
		}
		return writeText(buffer[C.char]{to, capacity, length}, text)
	})
}
