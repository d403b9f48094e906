module github.com/racekit-go/racekit

go 1.25.0

// Some npm packages hold Go files.
ignore node_modules

require (
	github.com/coder/websocket v1.8.15
	github.com/gofrs/flock v0.13.0
	github.com/realclientip/realclientip-go v1.0.0
	github.com/stretchr/testify v1.12.1
	github.com/vmihailenco/msgpack/v5 v5.4.1
	go.etcd.io/bbolt v1.5.0
	golang.org/x/exp v0.0.0-20250620022241-b7579e27df2b
	golang.org/x/text v0.40.0
	pgregory.net/rapid v1.3.0
)

require (
	github.com/vmihailenco/tagparser/v2 v2.0.0 // indirect
	go.yaml.in/yaml/v3 v3.0.5 // indirect
	golang.org/x/sys v0.45.0 // indirect
)
