package table

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Guard puts an apostrophe before a CSV cell that a spreadsheet would run as a formula.
// Reading a CSV file takes it off again.
func Guard(cell string) string {
	if startsFormula(cell) {
		return "'" + cell
	}
	return cell
}

func unguard(cell string) string {
	if rest, ok := strings.CutPrefix(cell, "'"); ok && startsFormula(rest) {
		return rest
	}
	return cell
}

// startsFormula looks past apostrophes so that guarding can always be undone. Japanese Excel also
// starts a formula at the full-width signs.
func startsFormula(cell string) bool {
	cell = strings.TrimLeft(cell, "'")
	sign, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(cell, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }))
	return strings.ContainsRune("=+-@＝＋－＠", sign) && !negativeNumber(cell)
}

func negativeNumber(cell string) bool {
	_, err := strconv.ParseFloat(cell, 64)
	return err == nil && strings.Trim(cell, "0123456789.") == "-"
}
