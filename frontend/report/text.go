package report

import "unicode/utf16"

// Shorten cuts text for display after limit code points, and shows that it did.
func Shorten(text string, limit int) string {
	for offset := range text {
		if limit == 0 {
			return text[:offset] + "…"
		}
		limit--
	}
	return text
}

// ByteOffset converts a position as a text area counts it, in UTF-16 units.
func ByteOffset(text string, position int) int {
	for offset, r := range text {
		if position <= 0 {
			return offset
		}
		position -= utf16.RuneLen(r)
	}
	return len(text)
}
