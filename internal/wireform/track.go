package wireform

// Track is one from the server's store. Its Name and its Author are a player's own text.
type Track struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Author string `json:"author"`
}
