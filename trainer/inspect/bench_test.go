package inspect_test

import (
	"fmt"
	"strings"
	"testing"

	"shiwake/shared/table"
	"shiwake/trainer/inspect"
)

// The rows have 110 characters of text and two of 1,052 labels.
func BenchmarkDescribe(b *testing.B) {
	const labels = 1052
	for _, n := range []int{48_000, 480_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			rows := make([]table.Row, n)
			for i := range rows {
				rows[i].Text = fmt.Sprint(i, strings.Repeat("送風機の軸受を交換した", 10))
				rows[i].Labels = []string{fmt.Sprint("題", i%labels), fmt.Sprint("題", (i+1+i/labels)%labels)}
			}
			b.ReportAllocs()
			for b.Loop() {
				inspect.Describe([]inspect.File{{Rows: rows}})
			}
		})
	}
}
