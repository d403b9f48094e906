// Package weekend is a league's event as a game for a room: practice, qualifying and races, one after another.
//
// [Mode] makes the mode from a [Config]. Every session has stewards, and is classified by its own race.
// It has a pit lane too, unless your own engine simulates the cars: see [EngineConfig].
// Players drive by the commands of package raceset, and may join by code until the last qualifying is over.
//
// An admin is a player whose Role is [Admin] or [Official], or your own server by lobby.Room.Direct.
// An admin sends [End], [RedFlag], [Restart] and [Confirm], and a raceset.RuleCommand for the "stewards" to give a ruling
// or show a yellow. A session's result takes rulings until the break after it ends.
//
// [Weekend.View] is the session as it stands, and [Weekend.Results] those that are over, with every ruling.
package weekend
