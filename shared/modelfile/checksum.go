package modelfile

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// A file is the header's length, then opening, then the checksum's digits, then the rest.
const (
	lengthSize     = 8
	opening        = `{"__metadata__":{"format":"` + formatName + `","checksum":"`
	checksumStart  = lengthSize + len(opening)
	checksumDigits = 16
	checksumEnd    = checksumStart + checksumDigits
)

// checksum is the XXH64 of a whole file but the checksum's own digits.
// start is the file's first part, which reaches at least to checksumEnd.
func checksum(start []byte, rest ...[]byte) string {
	digest := xxhash.New()
	for _, part := range append([][]byte{start[:checksumStart], start[checksumEnd:]}, rest...) {
		for chunk := range slices.Chunk(part, chunkSize) {
			_, _ = digest.Write(chunk) // never fails
		}
	}
	digits := strconv.FormatUint(digest.Sum64(), 16)
	return strings.Repeat("0", checksumDigits-len(digits)) + digits
}
