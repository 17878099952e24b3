package table

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/japanese"
)

// newsArchive makes a file of rows with 110 characters of text and two of 1,052 labels.
func newsArchive(b *testing.B, format string, rows int) []byte {
	const labels = 1052
	text := strings.Repeat("送風機の軸受を交換した", 10)
	var file bytes.Buffer
	var out io.Writer = &file
	each := func(write func(i, first, second int)) {
		for i := range rows {
			write(i, i%labels, i/labels%labels)
		}
	}
	switch format {
	case "jsonl":
		each(func(i, x, y int) { fmt.Fprintf(out, `{"text":"%d%s","labels":["題%d","題%d"]}`+"\n", i, text, x, y) })
	case "shift_jis.csv":
		out = japanese.ShiftJIS.NewEncoder().Writer(out)
		fallthrough
	case "csv":
		fmt.Fprintln(out, "text,labels")
		each(func(i, x, y int) { fmt.Fprintf(out, "%d%s,\"題%d,題%d\"\n", i, text, x, y) })
	case "ticks.csv":
		file.WriteString("text")
		for label := range labels {
			fmt.Fprint(out, ",題", label)
		}
		each(func(i, x, _ int) {
			fmt.Fprintf(out, "\n%d%s%s,1%s", i, text, strings.Repeat(",0", x), strings.Repeat(",0", labels-1-x))
		})
	case "xlsx":
		book := excelize.NewFile()
		defer book.Close()
		sheet, err := book.NewStreamWriter("Sheet1")
		require.NoError(b, err)
		require.NoError(b, sheet.SetRow("A1", []any{"text", "labels"}))
		each(func(i, x, y int) {
			require.NoError(b, sheet.SetRow(fmt.Sprint("A", i+2), []any{fmt.Sprint(i, text), fmt.Sprintf("題%d,題%d", x, y)}))
		})
		require.NoError(b, sheet.Flush())
		require.NoError(b, book.Write(out))
	}
	return file.Bytes()
}

func BenchmarkReadLabelled(b *testing.B) {
	for _, format := range []string{"jsonl", "csv", "shift_jis.csv", "ticks.csv", "xlsx"} {
		for _, count := range []int{48_000, 480_000} {
			b.Run(fmt.Sprint(format, "/", count), func(b *testing.B) {
				data := newsArchive(b, format, count)
				b.SetBytes(int64(len(data)))
				for b.Loop() {
					rows, _, err := ReadLabelled("news."+format, bytes.NewReader(data), Columns{})
					require.NoError(b, err)
					require.Equal(b, count, len(rows))
				}
			})
		}
	}
}
