// Package seen tells whether a model was trained on some rows, though its file holds no text.
//
// The file keeps a b-bit MinHash sketch of each set of rows that it learned from: one byte of the
// least hash under each of 128 hash functions. Sets that share many texts agree in many bytes. A
// single text agrees in too few to confirm that it was in the set, unless the set is tiny.
package seen

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"shiwake/shared/labelled"
	"shiwake/shared/normalise"
)

const (
	key    = "row sketches" // in modelfile.Origin.Training
	hashes = 128
	// Unrelated sets agree in this many bytes about once in 70,000 times.
	telling = 6
)

// Verdict is what a model's record says about some rows.
type Verdict int

// The verdicts. An overlap of less than about a tenth of both sets together may pass for Unseen.
const (
	Unrecorded Verdict = iota
	Unseen
	Seen
)

// Record notes in a model's training record that it learned from the rows.
func Record(training map[string]string, rows []labelled.Row) {
	training[key] = strings.TrimSpace(training[key] + " " + hex.EncodeToString(sketch(rows)))
}

// Check compares rows with those that the record notes.
func Check(training map[string]string, rows []labelled.Row) Verdict {
	verdict, ours := Unrecorded, sketch(rows)
	for field := range strings.FieldsSeq(training[key]) {
		theirs, err := hex.DecodeString(field)
		if err != nil || len(theirs) != hashes {
			continue
		}
		agreeing := 0
		for i := range ours {
			if ours[i] == theirs[i] {
				agreeing++
			}
		}
		if verdict = Unseen; agreeing >= telling {
			return Seen
		}
	}
	return verdict
}

func sketch(rows []labelled.Row) []byte {
	least := slices.Repeat([]uint64{math.MaxUint64}, hashes)
	for _, row := range rows {
		sum := sha256.Sum256([]byte(normalise.Text(row.Text)))
		stream := rand.NewPCG(binary.LittleEndian.Uint64(sum[:]), binary.LittleEndian.Uint64(sum[8:]))
		for i := range least {
			least[i] = min(least[i], stream.Uint64())
		}
	}
	low := make([]byte, hashes)
	for i, hash := range least {
		low[i] = byte(hash)
	}
	return low
}
