package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"slices"

	"shiwake/shared/adapt"
	"shiwake/shared/classifier"
	"shiwake/shared/table"
	"shiwake/trainer/dataset"
)

// collectOften is for the verbs that hold all rows. Go would let the heap grow to twice their size,
// though text and scores cost little to trace.
func collectOften() (restore func()) {
	ballast := make([]byte, 100<<20) // never touched, so it takes no memory; it spares a small heap
	usual := debug.SetGCPercent(30)
	return func() {
		debug.SetGCPercent(usual)
		runtime.KeepAlive(ballast)
	}
}

// encodeLabelled reads and encodes rows on which a head is to be fitted.
func encodeLabelled(ctx context.Context, model *classifier.Classifier, path string, named table.Columns, log io.Writer) (adapt.Encoded, error) {
	rows, err := dataset.Read(path, named, log)
	if err != nil {
		return adapt.Encoded{}, err
	}
	encoded := adapt.Encoded{Rows: rows}
	if err = encoded.Check(); err == nil {
		encoded, err = adapt.Encode(ctx, model, rows)
	}
	if err != nil {
		return encoded, fmt.Errorf("%s: %w", path, err)
	}
	return encoded, nil
}

// onlyText reports whether path has no room for labels: it is a folder, plain text, or a table of
// nothing but text and report ids. Faults are left for the reader to report.
func onlyText(path string, named table.Columns) bool {
	// A pipe can be read only once.
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return err == nil && info.IsDir()
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	reader, err := table.Open(path, file, named)
	if err != nil {
		return false
	}
	defer reader.Close()
	chosen := reader.Columns()
	return reader.Plain() || !slices.ContainsFunc(reader.Header(), func(name string) bool { return name != chosen.Text && name != chosen.Doc })
}
