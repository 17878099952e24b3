package table

import (
	"encoding/json/jsontext"
	"errors"
	"regexp"
	"slices"
	"strings"
)

var jsonStart = regexp.MustCompile(`^\s*(\[\s*)?\{\s*"|^\s*\[\s*"[^"]*"\s*,`)

// jsonRows reads JSON Lines, or an array, as a table whose columns are the keys met so far.
type jsonRows struct {
	feed    *jsonFeed
	decoder *jsontext.Decoder
	keys    []string
	column  map[string]int
}

func newJSONRows(file string, source fragments) *jsonRows {
	feed := &jsonFeed{file: file, source: source, line: 1}
	// A lone surrogate, as left by cutting an emoji in half, becomes U+FFFD.
	return &jsonRows{feed: feed, decoder: jsontext.NewDecoder(feed, jsontext.AllowInvalidUTF8(true)), column: map[string]int{}}
}

func (j *jsonRows) next() (row, error) {
	for {
		j.feed.taken = 0
		token, err := j.decoder.ReadToken()
		r := row{at: place{line: j.feed.line}}
		switch depth := j.decoder.StackDepth(); {
		case err != nil:
		case token.Kind() == '[' && depth == 1, token.Kind() == ']':
			continue
		case token.Kind() == '"' && depth == 1:
			return r, j.set(&r, "text", token.String(), '"')
		case token.Kind() == '{':
			err = j.members(&r)
		default:
			return r, errorAt(j.feed.file, r.at, `this row is not a JSON object; write each row as {"text": "..."}`)
		}
		if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			err = errorAt(j.feed.file, r.at, "this row is not valid JSON (%v); correct it, with one object to a line or one array of objects", syntax.Err)
		} else if err != nil && j.feed.err != nil {
			err = j.feed.err
		}
		return r, err
	}
}

// members reads an object after its opening brace.
func (j *jsonRows) members(r *row) error {
	r.cells, r.kinds = make([]string, len(j.keys)), make([]jsontext.Kind, len(j.keys))
	for {
		token, err := j.decoder.ReadToken()
		if err != nil || token.Kind() == '}' {
			return err
		}
		key, kind := token.String(), j.decoder.PeekKind()
		cell, err := j.value(kind)
		if err == nil {
			err = j.set(r, key, cell, kind)
		}
		if err != nil {
			return err
		}
	}
}

// value reads a string's content, nothing for null, and any other value as it is written.
func (j *jsonRows) value(kind jsontext.Kind) (string, error) {
	if kind == '[' || kind == '{' {
		value, err := j.decoder.ReadValue()
		return string(value), err
	}
	token, err := j.decoder.ReadToken()
	if err != nil || kind == 'n' {
		return "", err
	}
	return token.String(), nil
}

func (j *jsonRows) set(r *row, key, cell string, kind jsontext.Kind) error {
	c, known := j.column[key]
	if !known {
		if c = len(j.keys); c == MaxColumns {
			return tooManyColumns(j.feed.file, r.at)
		}
		j.column[key], j.keys = c, append(j.keys, key)
	}
	for len(r.cells) <= c {
		r.cells, r.kinds = append(r.cells, ""), append(r.kinds, 0)
	}
	r.cells[c], r.kinds[c] = cell, kind
	return nil
}

func (j *jsonRows) header() []string { return slices.Clip(j.keys) }

// jsonFeed gives the decoder at most one line at a time, so that the line last given is the line
// of the token last read.
type jsonFeed struct {
	file    string
	source  fragments
	unread  string
	line    int
	lineEnd bool // the last fragment ended its line
	taken   int  // bytes given for the current row
	err     error
}

func (f *jsonFeed) Read(p []byte) (int, error) {
	if f.unread == "" && f.err == nil {
		if f.unread, f.err = f.source(); f.err == nil && f.lineEnd {
			f.line++
		}
		f.lineEnd = endsLine(f.unread)
		if strings.HasPrefix(f.unread, "\uFEFF") { // files that were joined together
			f.unread = strings.Replace(f.unread, "\uFEFF", " ", 1)
		}
	}
	if f.taken > MaxRowBytes {
		f.err = rowTooLong(f.file, place{line: f.line})
	}
	if f.err != nil {
		return 0, f.err
	}
	n := copy(p, f.unread)
	f.unread, f.taken = f.unread[n:], f.taken+n
	return n, nil
}
