package seen_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"shiwake/shared/labelled"
	"shiwake/shared/seen"
)

func rows(from, to int) (rows []labelled.Row) {
	for i := from; i < to; i++ {
		rows = append(rows, labelled.Row{Text: fmt.Sprint("row ", i)})
	}
	return rows
}

func TestCheck(t *testing.T) {
	training := map[string]string{}
	assert.Equal(t, seen.Unrecorded, seen.Check(training, rows(0, 500)))
	seen.Record(training, rows(0, 500))
	seen.Record(training, rows(9000, 9100))
	for _, known := range [][]labelled.Row{rows(0, 500), rows(0, 100), rows(300, 1000), rows(9000, 9100)} {
		assert.Equal(t, seen.Seen, seen.Check(training, known))
	}
	for i := range 100 {
		assert.Equal(t, seen.Unseen, seen.Check(training, rows(500+50*i, 550+50*i)))
		assert.Equal(t, seen.Unseen, seen.Check(training, rows(i, i+1)), "one text cannot be confirmed")
	}
}
