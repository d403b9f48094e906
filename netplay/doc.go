// Package netplay puts rooms online. It defines [Conn], the interface to a transport; its subpackages do the rest:
//
//   - wire: the protocol's messages, in msgpack and JSON
//   - session: translation between one room and those messages, with no goroutine or socket
//   - host: many rooms over many connections, with limits and checkpoints
//   - server: a host with a listener, storage, health checks and signals, in one call
//   - replica: a client's joining, reconnecting, prediction and rollback, with no goroutine or socket
//   - client: a replica with a socket and a clock, for Go
//   - netsim: a bad network, for tests
//   - ws: a Conn over WebSocket, for both ends
package netplay
