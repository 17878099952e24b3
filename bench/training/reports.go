package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"shiwake/shared/classifier"
	"shiwake/shared/labelled"
	"shiwake/shared/table"
)

func withoutSpaces(text string) string { return strings.Join(strings.Fields(text), "") }

// labelsInReports splits and classifies whole reports as they were typed. Each labelled sentence
// gets the labels of the piece that covers most of it.
func labelsInReports(model *classifier.Classifier, path string, rows []table.Row) ([][]int, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	pieces := map[string][]classifier.Sentence{}
	for lines := json.NewDecoder(file); lines.More(); {
		var report struct{ Doc, Text string }
		if err := lines.Decode(&report); err != nil {
			return nil, err
		}
		results, err := model.Classify([]string{report.Text}, classifier.Options{})
		if err != nil {
			return nil, err
		}
		pieces[report.Doc] = results[0].Sentences
	}

	labels, predicted := labelled.NewLabels(model.Info().Labels), make([][]int, len(rows))
	for i, row := range rows {
		piece, found := mostOverlapping(pieces[row.Doc], withoutSpaces(row.Text))
		if !found {
			fmt.Fprintf(os.Stderr, "row %d is not in its report, and counts as unlabelled\n", row.Line)
		}
		predicted[i] = labels.Numbers(piece.Labels)
	}
	return predicted, nil
}

func mostOverlapping(pieces []classifier.Sentence, text string) (best classifier.Sentence, found bool) {
	var whole strings.Builder
	for _, piece := range pieces {
		whole.WriteString(withoutSpaces(piece.Text))
	}
	from := strings.Index(whole.String(), text)
	if from < 0 {
		return best, false
	}
	start, most := 0, 0
	for _, piece := range pieces {
		end := start + len(withoutSpaces(piece.Text))
		if overlap := min(end, from+len(text)) - max(start, from); overlap > most {
			best, most = piece, overlap
		}
		start = end
	}
	return best, true
}
