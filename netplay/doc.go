// Package netplay puts rooms online. It holds the [Conn] seam; its subpackages do the rest:
//
//   - wire: the protocol's messages, in msgpack and JSON
//   - session: one room spoken as those messages, with no goroutine or socket
//   - host: many rooms over many connections, with limits and checkpoints
//   - client: joining, reconnecting, interpolation and prediction
//   - ws: a Conn over WebSocket, for both ends
package netplay
