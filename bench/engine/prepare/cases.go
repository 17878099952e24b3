package main

import (
	"errors"
	"slices"
	"strings"

	"shiwake/shared/normalise"
	"shiwake/shared/sentence"
	"shiwake/shared/table"
	"shiwake/shared/token"
)

const (
	shortSentence   = 20 // characters
	reportSentences = 10
	manySentences   = 1000
	documents       = 2
)

// benchCase is one call. Shiwake gets Texts as they were typed. The peers get the same work with its
// first steps done: transformers.js takes Units, and onnxruntime takes IDs.
type benchCase struct {
	Texts   []string  `json:"texts"`
	NoSplit bool      `json:"noSplit"`
	Units   []string  `json:"units"` // split and normalised
	IDs     [][]int32 `json:"ids"`   // (units)
}

func makeCases(rows []table.Row, tokenizer *token.Tokenizer, window int) (map[string]*benchCase, error) {
	texts := textsOf(rows)
	short := slices.IndexFunc(texts, func(text string) bool { return len([]rune(text)) == shortSentence })
	report := findReport(rows)
	if len(texts) < manySentences || short < 0 || report == "" {
		return nil, errors.New("the benchmark needs 1,000 sentences, among them a report of ten and a sentence of 20 characters")
	}
	cases := map[string]*benchCase{
		"sentence":       {Texts: texts[short : short+1]},
		"report":         {Texts: []string{report}},
		"1000-sentences": {Texts: texts[:manySentences], NoSplit: true},
		"documents":      {Texts: fullWindows(texts, tokenizer, window), NoSplit: true},
	}
	for _, c := range cases {
		for _, text := range c.Texts {
			spans := []sentence.Span{{End: len(text)}}
			if !c.NoSplit {
				spans = sentence.Split(text)
			}
			for _, span := range spans {
				unit := normalise.Text(text[span.Start:span.End])
				windows := tokenizer.Windows(unit, window)
				if len(windows) > 1 {
					return nil, errors.New("a sentence is longer than the encoder's window, which the peers cannot read")
				}
				c.Units, c.IDs = append(c.Units, unit), append(c.IDs, windows[0])
			}
		}
	}
	return cases, nil
}

// findReport joins the first report that has reportSentences rows.
func findReport(rows []table.Row) string {
	var report []string
	for i, row := range rows {
		report = append(report, row.Text)
		if i == len(rows)-1 || rows[i+1].Doc != row.Doc {
			if len(report) == reportSentences {
				return strings.Join(report, "\n")
			}
			report = nil
		}
	}
	return ""
}

// fullWindows cuts running text into documents that each just fill the encoder's window.
func fullWindows(texts []string, tokenizer *token.Tokenizer, window int) []string {
	rest := []rune(strings.Join(texts, ""))
	cut := make([]string, documents)
	for i := range cut {
		n := 1
		for n < len(rest) && len(tokenizer.Windows(normalise.Text(string(rest[:n+1])), window)) == 1 {
			n++
		}
		cut[i], rest = string(rest[:n]), rest[n:]
	}
	return cut
}
