package modelfile

// Reseal gives an edited file a matching checksum, so that tests reach the checks behind it.
func Reseal(file []byte) {
	if len(file) >= checksumEnd {
		copy(file[checksumStart:], checksum(file))
	}
}

var Within = within
