// Package jsonout appends JSON without reflection, which would double the engine's download.
package jsonout

import (
	"encoding/json/jsontext"
	"strconv"
)

// Array appends items between square brackets.
func Array[T any](b []byte, items []T, appendItem func([]byte, T) []byte) []byte {
	return append(join(append(b, '['), items, appendItem), ']')
}

// Object appends members between braces. appendMember starts with Key.
func Object[T any](b []byte, members []T, appendMember func([]byte, T) []byte) []byte {
	return append(join(append(b, '{'), members, appendMember), '}')
}

func join[T any](b []byte, items []T, appendItem func([]byte, T) []byte) []byte {
	for i, item := range items {
		if i > 0 {
			b = append(b, ',')
		}
		b = appendItem(b, item)
	}
	return b
}

// Key appends a member's name and its colon.
func Key(b []byte, name string) []byte { return append(String(b, name), ':') }

// String writes U+FFFD for each invalid byte, so offsets in code points hold for the written text too.
func String(b []byte, text string) []byte {
	b, _ = jsontext.AppendQuote(b, text) // its only error is invalid UTF-8
	return b
}

// Int appends a whole number.
func Int(b []byte, n int) []byte { return strconv.AppendInt(b, int64(n), 10) }

// Float keeps every digit, so that a score and its threshold compare in JSON as they do in Go.
func Float(b []byte, x float32) []byte { return strconv.AppendFloat(b, float64(x), 'g', -1, 32) }

// Stretch appends the members that place a piece of text in a longer one.
func Stretch(b []byte, text string, start, end int) []byte {
	b = String(append(b, `"text":`...), text)
	return Int(append(Int(append(b, `,"start":`...), start), `,"end":`...), end)
}
