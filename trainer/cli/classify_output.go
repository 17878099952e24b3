package cli

import (
	"cmp"
	"encoding/json/jsontext"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode"

	"shiwake/shared/classifier"
	"shiwake/shared/modelfile"
	"shiwake/shared/sheet"
	"shiwake/shared/table"
)

// printer writes results in one format.
type printer interface {
	print(batch []item, results []classifier.Result) error
	finish() error
	discard()
}

func (c *classifyCmd) newPrinter(out io.Writer, model classifier.Info, in *inputs) (printer, error) {
	switch c.format() {
	case "text":
		return linePrinter{out, textLines{located: in.many, lines: c.Lines, allScores: c.AllScores}.append}, nil
	case "jsonl":
		return linePrinter{out, (&jsonLines{withFile: in.many, lines: c.Lines}).append}, nil
	}
	o := sheet.Options{Format: sheet.Format(c.format()), Shape: sheet.Shape(c.Shape), Labels: model.Labels, AllScores: c.AllScores}
	if model.Unit != modelfile.Sentence {
		o.Unit = sheet.Documents
	} else if c.NoSplit {
		o.Unit = sheet.Sentences
	}
	return newSheetPrinter(out, o, in)
}

// linePrinter writes a format in which each result stands by itself.
type linePrinter struct {
	out    io.Writer
	append func([]byte, item, classifier.Result) []byte
}

func (p linePrinter) print(batch []item, results []classifier.Result) error {
	var lines []byte
	for i, item := range batch {
		lines = p.append(lines, item, results[i])
	}
	_, err := p.out.Write(lines)
	return err
}

func (linePrinter) finish() error { return nil }

func (linePrinter) discard() {}

// textLines writes for people: the labels with their scores, a tab, and the sentence.
type textLines struct{ located, lines, allScores bool }

func (t textLines) append(b []byte, in item, result classifier.Result) []byte {
	switch whole := in.source.plain && !t.lines; {
	case whole && t.located:
		b = fmt.Appendf(b, "# %s\n", oneLine(in.source.name))
	case !whole && (t.located || result.Sentences != nil):
		b = fmt.Appendf(b, "# %s:%d\n", oneLine(in.source.name), in.Line)
	}
	units := result.Sentences
	if units == nil {
		units = []classifier.Sentence{{Text: in.Text, Labels: result.Labels, Scores: result.Scores}}
	}
	for _, unit := range units {
		b = fmt.Appendf(b, "%s\t%s", oneLine(cmp.Or(sheet.ListScores(unit.Labels, unit.Scores), "-")), oneLine(unit.Text))
		if t.allScores {
			b = fmt.Appendf(b, "\t%s", oneLine(sheet.ListScores(slices.Sorted(maps.Keys(unit.Scores)), unit.Scores)))
		}
		b = append(b, '\n')
	}
	return b
}

// oneLine also keeps a text's escape codes from acting on the terminal.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, unicode.IsControl), " ")
}

// jsonLines writes each result with the input's own columns before it.
type jsonLines struct {
	withFile, lines bool
	source          *source
	keys            []string // for the columns of source
}

func (j *jsonLines) append(b []byte, in item, result classifier.Result) []byte {
	b = append(b, '{')
	member := func(key string, value []byte) {
		b = append(append(append(appendQuoted(b, key), ':'), value...), ',')
	}
	if j.withFile {
		member("file", appendQuoted(nil, in.source.name))
	}
	if !in.source.plain || j.lines {
		for c, key := range j.keysFor(in) {
			switch cell := in.Cells[c]; {
			case in.Lacks(c):
			case in.IsJSON(c):
				value := jsontext.Value(cmp.Or(cell, "null"))
				_ = value.Compact() // the reader has found it valid
				member(key, value)
			default:
				member(key, appendQuoted(nil, cell))
			}
		}
	}
	return append(append(b, result.AppendJSON(nil)[1:]...), '\n')
}

// keysFor gives each of an item's cells a key of its own that no result uses.
func (j *jsonLines) keysFor(in item) []string {
	if j.source != in.source {
		j.source, j.keys = in.source, nil
	}
	added := []string{"labels", "scores", "sentences"}
	if j.withFile {
		added = append(added, "file")
	}
	for c, header := len(j.keys), in.source.header; c < len(in.Cells); c++ {
		key := fmt.Sprint("column ", c+1)
		if c < len(header) {
			key = sheet.Original(header[c], header, added)
		}
		for slices.Contains(j.keys, key) {
			key += fmt.Sprintf(" (column %d)", c+1)
		}
		j.keys = append(j.keys, key)
	}
	return j.keys[:len(in.Cells)]
}

func appendQuoted(b []byte, text string) []byte {
	b, _ = jsontext.AppendQuote(b, text) // invalid UTF-8, as in a file's name, is written as U+FFFD
	return b
}

// sheetPrinter writes the rows of every source under one header.
type sheetPrinter struct {
	writer   *sheet.Writer
	withFile bool
	width    int
	places   map[*source][]int // of each source's columns in that header
}

func newSheetPrinter(out io.Writer, o sheet.Options, in *inputs) (p *sheetPrinter, err error) {
	if err := in.survey(); err != nil {
		return nil, err
	}
	p = &sheetPrinter{withFile: in.many, places: map[*source][]int{}}
	for _, s := range in.sources {
		if s.plain && o.Unit == sheet.Split && o.Shape == sheet.BySentence {
			continue // its sentences are all there is to it
		}
		o.Columns = table.Columns{Text: cmp.Or(o.Columns.Text, s.columns.Text), Doc: cmp.Or(o.Columns.Doc, s.columns.Doc)}
		names := slices.Clone(s.header)
		if text := slices.Index(names, s.columns.Text); text >= 0 && !slices.Contains(names, o.Columns.Text) {
			names[text] = o.Columns.Text // every source's text goes in one column
		}
		o.Header, p.places[s] = placeColumns(o.Header, names)
	}
	if p.width = len(o.Header); p.withFile {
		o.Columns.Doc = "" // report ids get their file's name, so they need a column of their own
		o.Header = append([]string{"file"}, o.Header...)
		for c := 1; c < len(o.Header); c++ {
			o.Header[c] = sheet.Original(o.Header[c], o.Header, []string{"file"})
		}
	}
	p.writer, err = sheet.NewWriter(out, o)
	return p, err
}

func (p *sheetPrinter) print(batch []item, results []classifier.Result) error {
	for i, in := range batch {
		cells := make([]string, p.width)
		if places, kept := p.places[in.source]; kept {
			for c, place := range places {
				cells[place] = in.Cells[c]
			}
			cells = append(cells, in.Cells[len(places):]...)
		}
		if in.Cells = cells; p.withFile {
			in.Cells = append([]string{in.source.name}, cells...)
			if in.Doc != "" { // two files may both have a report 1
				in.Doc = in.source.name + ":" + in.Doc
			}
		}
		if err := p.writer.Write(in.Record, results[i]); err != nil {
			return fmt.Errorf("%s:%d: %w", in.source.name, in.Line, err)
		}
	}
	return nil
}

func (p *sheetPrinter) finish() error { return p.writer.Close() }

func (p *sheetPrinter) discard() { p.writer.Discard() }
