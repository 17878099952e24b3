// Command prepare writes the inputs and models on which bench/commands times the trainer.
//
// The Japanese text is the bundled corpus. An article is three of its sentences, from two reports,
// and has each report's tag; the tags have a long tail.
package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"shiwake/shared/labelled"
	"shiwake/shared/place"
	"shiwake/shared/sentence"
	"shiwake/shared/table"
	"shiwake/trainer/dataset"
)

const tagCount = 1052

type preparation struct {
	Corpus  string `arg:"" type:"existingdir" help:"Labelled reports."`
	English string `arg:"" type:"existingfile" help:"A long English text."`
	Folder  string `arg:"" type:"path" help:"Where to write."`
}

func main() {
	command := kong.Parse(&preparation{})
	command.FatalIfErrorf(command.Run())
}

func (p *preparation) Run() error {
	corpus, err := readCorpus(p.Corpus)
	if err != nil {
		return err
	}
	book, err := os.ReadFile(p.English)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Join(p.Folder, "documents"), 0o777); err != nil {
		return err
	}
	if err := os.Chdir(p.Folder); err != nil {
		return err
	}
	english := strings.Join(strings.Fields(string(book)), " ")
	news := articles(corpus, 480_000)
	whole := strings.Join(labelled.Texts(news[:50_000]), "\n")
	errs := []error{
		writeText("sentence.txt", "軸受の摩耗が原因のため交換した。"),
		writeText("english.txt", english[:sentence.Split(english)[999].End]),
		writeText("10MB.txt", strings.ToValidUTF8(whole[:10e6], "")),
		writeCSV("reports.csv", corpus[:1000]),
		writeTicks("reports.xlsx", corpus[:1000]),
		writeTicks("ticks.xlsx", repeated(corpus, 100_000)),
		writeJSONLines("48000.jsonl", news[:48_000]),
		writeLists("48000.xlsx", news[:48_000]),
		writeLists("480000.xlsx", news),
		writeModels(news[:2000], english),
	}
	for _, n := range []int{500, 5000, 48_000, 480_000} {
		errs = append(errs, writeCSV(fmt.Sprint(n, ".csv"), news[:n]))
	}
	for i, document := range slices.Collect(slices.Chunk([]rune(whole)[:100_000], 10_000)) {
		errs = append(errs, writeText(fmt.Sprintf("documents/%d.txt", i), string(document)))
	}
	return errors.Join(errs...)
}

func readCorpus(folder string) (all []labelled.Row, err error) {
	files, _, err := table.Files([]string{folder})
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		rows, err := dataset.Read(file, table.Columns{}, io.Discard)
		if err != nil {
			return nil, err
		}
		all = append(all, rows...)
	}
	return all, nil
}

func tag(n int) string { return fmt.Sprint("題", n) }

// articles all differ, since each starts with its number.
func articles(corpus []labelled.Row, n int) []labelled.Row {
	var reports [][]labelled.Row
	for from, to := range place.Reports(labelled.Docs(corpus)) {
		reports = append(reports, corpus[from:to])
	}
	random := rand.New(rand.NewPCG(1, 0))
	rows := make([]labelled.Row, n)
	for i := range rows {
		text := fmt.Sprint("第", i, "報 ")
		for _, sentences := range []int{2, 1} {
			topic := int(tagCount * math.Pow(random.Float64(), 3))
			report := reports[topic%len(reports)]
			for range sentences {
				text += report[random.IntN(len(report))].Text
			}
			rows[i].Labels = slices.Compact(append(rows[i].Labels, tag(topic)))
		}
		rows[i].Text = text
	}
	return rows
}

// repeated goes round the corpus, and numbers the texts and reports so that all differ.
func repeated(corpus []labelled.Row, n int) []labelled.Row {
	rows := make([]labelled.Row, n)
	for i := range rows {
		row, round := corpus[i%len(corpus)], i/len(corpus)
		rows[i] = labelled.Row{Text: fmt.Sprint(round, "号機 ", row.Text), Labels: row.Labels, Doc: fmt.Sprint(row.Doc, "-", round)}
	}
	return rows
}
