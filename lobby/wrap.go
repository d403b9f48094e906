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
		if !outer.Type().Field(i).Anonymous {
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

// bareType returns the type of the innermost game, if no value of that type can embed a game. Otherwise it returns nil.
func bareType(game Game) reflect.Type {
	for depth := 0; game != nil && depth <= maxWrappers; depth++ {
		if !canEmbedGame(reflect.TypeOf(game)) {
			return reflect.TypeOf(game)
		}
		game = embeddedGame(game)
	}
	return nil
}

func canEmbedGame(outer reflect.Type) bool {
	if outer.Kind() == reflect.Pointer {
		outer = outer.Elem()
	}
	game := reflect.TypeFor[Game]()
	for i := 0; outer.Kind() == reflect.Struct && i < outer.NumField(); i++ {
		field := outer.Field(i)
		if field.Anonymous && (field.Type.Kind() == reflect.Interface || field.Type.Implements(game) || reflect.PointerTo(field.Type).Implements(game)) {
			return true
		}
	}
	return false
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

// games yields the room's game, and then each game that is embedded in the one before.
func (r *Room) games(yield func(Game) bool) {
	game := r.game
	for depth := 0; game != nil && depth <= maxWrappers; depth++ {
		if !yield(game) || reflect.TypeOf(game) == r.bareType {
			return
		}
		game = embeddedGame(game)
	}
}

// ability is [As] for a room's game, and is cheap enough for every tick.
func ability[T any](r *Room) (found T, ok bool) {
	for game := range r.games {
		found, ok = game.(T)
		if ok {
			break
		}
	}
	return found, ok
}

// posts yields the Post of each of the room's games that has one.
func (r *Room) posts(yield func(poster) bool) {
	for game := range r.games {
		if post, ok := game.(poster); ok && !yield(post) {
			return
		}
	}
}
