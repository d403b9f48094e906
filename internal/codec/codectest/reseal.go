// Package codectest helps to fuzz sealed formats.
package codectest

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
)

// Reseal mends the length and the checksum of sealed data that a fuzzer has
// changed, so that the change reaches the code behind them.
func Reseal(data []byte) []byte {
	const afterName, sumSize = 8, 5
	if len(data) < 3 || len(data) < 3+int(data[2])+afterName+sumSize {
		return data
	}
	data = bytes.Clone(data)
	payload, sum := 3+int(data[2])+afterName, len(data)-sumSize
	binary.BigEndian.PutUint32(data[payload-4:], uint32(sum-payload))
	binary.BigEndian.PutUint32(data[sum+1:], crc32.ChecksumIEEE(data[:sum]))
	return data
}
