package table

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"regexp"
	"slices"
	"strings"

	"shiwake/shared/labelled"
)

// NoLabels is the label cell of a row to which no label applies.
const NoLabels = "[]"

// Separators of labels. Beside a major one, a comma with a space after it is part of a name:
// "crime, law and justice; economy" is two labels.
const (
	majorSeparators = ";；|｜\n\r\t"
	commas          = ",，、､"
)

// joiners may be part of a name, as in Sci/Tech, or stand between names, as in 原因/措置.
var joiners = []string{commas, "/／", "・･", " \u3000"}

// LabelJoiner returns a function that writes some of these labels as a cell which ReadLabelled
// reads back: with commas between them, or as a JSON array where a name could be taken for several.
func LabelJoiner(all []string) func(labels []string) string {
	known, unsafe := map[string]bool{}, map[string]bool{}
	for _, label := range all {
		known[labelled.LabelKey(label)] = true
	}
	for _, label := range all {
		unsafe[label] = strings.ContainsAny(label, majorSeparators+commas+"[]()（）") || isPlaceholder(label)
		for _, joiner := range joiners {
			parts := splitAt(label, joiner)
			unsafe[label] = unsafe[label] || len(parts) > 1 && slices.ContainsFunc(parts, func(part string) bool { return known[labelled.LabelKey(part)] })
		}
	}
	return func(labels []string) string {
		if len(labels) > 0 && !slices.ContainsFunc(labels, func(label string) bool { return unsafe[label] }) {
			return strings.Join(labels, ",")
		}
		cell := []byte("[")
		for _, label := range labels {
			cell, _ = jsontext.AppendQuote(cell, label) // invalid UTF-8 is written as U+FFFD
			cell = append(cell, ',')
		}
		return string(bytes.TrimSuffix(cell, []byte(","))) + "]"
	}
}

// isPlaceholder reports whether a cell only shows that it is empty.
func isPlaceholder(cell string) bool {
	return strings.Trim(cell, "-ー―—–−－?？ \u3000"+majorSeparators+commas) == "" ||
		slices.Contains([]string{"#N/A", "#REF!", "#VALUE!", "#NAME?"}, cell)
}

// splitAt cuts at any of the separators outside brackets, and leaves out blank parts.
func splitAt(cell, separators string) (parts []string) {
	start, depth := 0, 0
	cut := func(end int) {
		if part := trim(cell[start:end]); part != "" {
			parts = append(parts, part)
		}
	}
	for i, r := range cell {
		switch {
		case (r == '(' || r == '（') && strings.ContainsAny(cell[i:min(len(cell), i+4*MaxLabelLength)], ")）"):
			depth++
		case r == ')' || r == '）':
			depth = max(depth-1, 0)
		case depth == 0 && strings.ContainsRune(separators, r):
			cut(i)
			start = i + len(string(r))
		}
	}
	cut(len(cell))
	return parts
}

var errNotAList = errors.New(`the labels are not a list of names like ["a", "b"]`)

// jsonList reads an array of names or numbers.
func jsonList(cell string) (labels []string, err error) {
	decoder := jsontext.NewDecoder(bytes.NewBufferString(cell))
	if token, err := decoder.ReadToken(); err != nil || token.Kind() != '[' {
		return nil, errNotAList
	}
	for {
		token, err := decoder.ReadToken()
		switch kind := token.Kind(); {
		case err == nil && kind == ']' && decoder.InputOffset() == int64(len(cell)):
			return labels, nil
		case err != nil || kind != '"' && kind != '0':
			return nil, errNotAList
		}
		label := trim(token.String())
		if label == "" {
			return nil, errors.New("a label's name is empty")
		}
		labels = append(labels, label)
	}
}

var (
	quotedName = regexp.MustCompile(`'([^']+)'|"([^"]+)"`)
	pythonList = regexp.MustCompile(`^\[\s*((` + quotedName.String() + `)[\s,]*)+\]$`)
)

// spelledList reads a cell that gives its labels as a JSON or Python list.
func spelledList(cell string) (labels []string, ok bool) {
	if !strings.HasPrefix(cell, "[") {
		return nil, false
	}
	if labels, err := jsonList(cell); err == nil {
		return labels, true
	}
	if !pythonList.MatchString(cell) {
		return nil, false
	}
	for _, match := range quotedName.FindAllStringSubmatch(cell, -1) {
		if label := trim(match[1] + match[2]); label != "" {
			labels = append(labels, label)
		}
	}
	return labels, len(labels) > 0
}
