package cli

import (
	"runtime"
	"strconv"

	"shiwake/shared/place"
)

// batcher cuts the inputs into batches, never inside a report.
type batcher struct {
	inputs   *inputs
	ahead    *item // read, but left for the next batch
	previous item
	reports  int // begun so far
	length   int // of the latest, in rows
}

// next reads enough to keep every core busy, and little enough that Ctrl-C is answered soon.
// It names each row's report for classifier.Options.
func (b *batcher) next() (batch []item, docs []string, err error) {
	const rowsPerCore, bytesPerCore = 128, 16 << 10
	cores := runtime.GOMAXPROCS(0)
	for size := 0; ; b.ahead = nil {
		if b.ahead == nil {
			next, err := b.inputs.next()
			if err != nil {
				return batch, docs, err
			}
			b.ahead = &next
		}
		row := *b.ahead
		continues := row.Doc != "" && row.Doc == b.previous.Doc && row.source == b.previous.source
		full := len(batch) >= rowsPerCore*cores || size >= bytesPerCore*cores
		if full && (!continues || b.length > place.MaxSentences) {
			return batch, docs, nil
		}
		if !continues {
			b.reports, b.length = b.reports+1, 0
		}
		doc := strconv.Itoa(b.reports)
		if b.length > place.MaxSentences {
			doc = "" // too long for a report, and the rest of it must not pass for one
		}
		batch, docs, size = append(batch, row), append(docs, doc), size+len(row.Text)
		b.previous, b.length = row, b.length+1
	}
}
