package site

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"regexp"
	"slices"
)

// part is a gzipped piece of an asset. The page unpacks it, so the host need not compress. It is
// named after its content, so a stored copy is never stale, and not *.gz, which some hosts unpack.
type part struct {
	File   string `json:"file"`
	Size   int    `json:"size"`
	packed []byte
}

// partSize keeps each file under the 25 MiB that the strictest static hosts accept.
const partSize = 20 << 20

const partFolder = "assets"

var partName = regexp.MustCompile(`^[A-Za-z]+-[0-9a-f]{16}\.bin$`)

func newPart(asset string, packed []byte) part {
	sum := sha256.Sum256(packed)
	return part{fmt.Sprintf("%s/%s-%x.bin", partFolder, asset, sum[:8]), len(packed), packed}
}

// Base64 is the part as the single file holds it.
func (p part) Base64() string { return base64.StdEncoding.EncodeToString(p.packed) }

func packModel(model []byte) ([]part, error) {
	var parts []part
	for piece := range slices.Chunk(model, partSize) {
		var packed bytes.Buffer
		// Weights have no repeats to search for.
		w, err := gzip.NewWriterLevel(&packed, gzip.HuffmanOnly)
		if err != nil {
			return nil, err
		}
		_, err = w.Write(piece)
		if err = errors.Join(err, w.Close()); err != nil {
			return nil, err
		}
		parts = append(parts, newPart("model", packed.Bytes()))
	}
	return parts, nil
}
