package lobby

import "reflect"

// maxWrappers bounds the search through games that embed each other, which could form a ring.
const maxWrappers = 32

// As finds an ability of a game, such as [Reporter], or a game of a certain type, such as *raceset.Set.
// It returns the game itself if that is a T, or else the outermost T among the games that it embeds.
//
// Rooms and netplay find every ability in this way. So a wrapper that embeds a [Game] keeps all that
// the inner game can do, and writes only the methods that it changes. A game in a named field is not searched.
func As[T any](game Game) (found T, ok bool) {
	for depth := 0; game != nil && depth <= maxWrappers; depth++ {
		found, ok = game.(T)
		if ok {
			break
		}
		game = embeddedGame(game)
	}
	return found, ok
}

// embeddedGame returns the game that a wrapper embeds at this moment, or nil.
func embeddedGame(wrapper Game) Game {
	outer := reflect.Indirect(reflect.ValueOf(wrapper))
	if outer.Kind() != reflect.Struct {
		return nil
	}
	for i := range outer.NumField() {
		if !embedsGame(outer.Type().Field(i)) {
			continue
		}
		field := readableField(outer, i)
		if field.Kind() == reflect.Struct && outer.CanAddr() {
			field = field.Addr()
		}
		if field.Kind() == reflect.Pointer && field.IsNil() {
			continue
		}
		if game, ok := field.Interface().(Game); ok {
			return game
		}
	}
	return nil
}

// isWrapper reports whether a game's type embeds a game.
func isWrapper(game Game) bool {
	outer := reflect.Indirect(reflect.ValueOf(game))
	for i := 0; outer.Kind() == reflect.Struct && i < outer.NumField(); i++ {
		if embedsGame(outer.Type().Field(i)) {
			return true
		}
	}
	return false
}

func embedsGame(field reflect.StructField) bool {
	game := reflect.TypeFor[Game]()
	return field.Anonymous && (field.Type.Implements(game) || reflect.PointerTo(field.Type).Implements(game))
}

// readableField returns an embedded field, even if its type's name is not exported. Go promotes the methods either way.
func readableField(outer reflect.Value, i int) reflect.Value {
	if field := outer.Field(i); field.CanInterface() {
		return field
	}
	if !outer.CanAddr() {
		addressable := reflect.New(outer.Type()).Elem()
		addressable.Set(outer)
		outer = addressable
	}
	field := outer.Field(i)
	return reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem()
}

// ability is [As] for a room's game. It spares the search where the game is no wrapper.
func ability[T any](r *Room) (T, bool) {
	if r.wrapped {
		return As[T](r.game)
	}
	found, ok := r.game.(T)
	return found, ok
}

// posts yields the Post of each game that has one: the room's, and those that it embeds.
func (r *Room) posts(yield func(poster) bool) {
	game := r.game
	for depth := 0; game != nil && depth <= maxWrappers; depth++ {
		if post, ok := game.(poster); ok && !yield(post) {
			return
		}
		if !r.wrapped {
			return
		}
		game = embeddedGame(game)
	}
}
