package race // want "same Go on every platform"
