package kit // want "doc.go alone"
