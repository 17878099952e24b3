package dataset

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"shiwake/shared/modelfile"
	"shiwake/shared/sentence"
	"shiwake/shared/table"
)

// ReadUnlabelled returns the units in a table, a text file or a folder of them. For a document
// model, a lone text file holds a document on each line. Each sentence gets the id of its report.
func ReadUnlabelled(path string, named table.Columns, unit modelfile.Unit, log io.Writer) (rows []table.Row, err error) {
	files, skipped, err := table.Files([]string{path})
	if err != nil {
		return nil, err
	}
	for _, name := range skipped {
		fmt.Fprintf(log, "%s: skipped, since it is neither a table nor text\n", name)
	}
	for _, name := range files {
		err := eachRecord(name, named, func(record table.Record, plain bool) {
			var doc string
			if unit == modelfile.Sentence {
				doc = reportID(record, name, name != path)
			}
			for _, text := range units(record.Text, unit, plain && name == path) {
				if strings.TrimSpace(text) != "" {
					rows = append(rows, table.Row{Text: text, Doc: doc, Line: record.Line})
				}
			}
		})
		if err != nil {
			return nil, err
		}
	}
	if len(rows) == 0 {
		return nil, fmt.Errorf("%s has no text", path)
	}
	return rows, nil
}

// reportID is the record's own, or else says where the record is. Two files may both have a report 1.
func reportID(record table.Record, file string, inFolder bool) string {
	switch {
	case record.Doc == "":
		return fmt.Sprintf("%s:%d", file, record.Line)
	case inFolder:
		return file + ":" + record.Doc
	}
	return record.Doc
}

func units(text string, unit modelfile.Unit, byLine bool) (texts []string) {
	switch {
	case unit == modelfile.Sentence:
		for _, span := range sentence.Split(text) {
			texts = append(texts, text[span.Start:span.End])
		}
		return texts
	case byLine:
		return strings.Split(text, "\n")
	}
	return []string{text}
}

func eachRecord(name string, named table.Columns, use func(record table.Record, plain bool)) error {
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	reader, err := table.Open(name, file, named)
	if err != nil {
		return err
	}
	defer reader.Close()
	for {
		record, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		use(record, reader.Plain())
	}
}
