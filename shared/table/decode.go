package table

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	mbcs "github.com/nyaosorg/go-windows-mbcs"
	utf "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// fragments yields a file's text in order, then io.EOF. A fragment is a line with its line end,
// or part of a very long line.
type fragments func() (string, error)

const (
	fragmentBytes    = 64 << 10
	codePageShiftJIS = 932
)

const saveAsUTF8 = "save the file as UTF-8 (in Excel, CSV UTF-8) or as XLSX"

// decoded is a fragment and where it came from.
type decoded struct {
	text     string
	at       place
	shiftJIS bool
}

// decode is the one place where bytes become text. EUC-JP and Windows-1252 can happen to be valid
// Shift_JIS, so the first lines that are read as that must also make sense.
func decode(file string, r io.Reader) fragments {
	next, judged := transcode(file, r), false
	return func() (string, error) {
		d, err := next()
		if !d.shiftJIS || judged {
			return d.text, err
		}
		var sample []decoded
		sample, next, _ = peek(replay([]decoded{d}, next), func(d decoded) int { return len(d.text) })
		if judged = true; misread(sample) {
			next = func() (decoded, error) {
				return decoded{}, errorAt(file, d.at, "read as Shift_JIS this is %q, so it may be EUC-JP or Windows-1252; "+saveAsUTF8, excerpt(d.text, 40))
			}
		}
		d, err = next()
		return d.text, err
	}
}

// misread reports whether what was read as Shift_JIS has no full-width kana, and is mostly half-width
// katakana, kanji that touch Latin letters, and characters that nobody types.
func misread(sample []decoded) bool {
	isLetter := func(r rune) bool { return 'a' <= r|0x20 && r|0x20 <= 'z' }
	odd, all := 0, 0
	for _, d := range sample {
		if !d.shiftJIS {
			continue
		}
		text := []rune(" " + d.text + " ")
		for i, r := range text {
			switch {
			case r <= unicode.MaxASCII:
				continue
			case 'ぁ' <= r && r <= 'ヶ':
				return false
			case '｡' <= r && r <= 'ﾟ', !unicode.IsGraphic(r), unicode.Is(unicode.Han, r) && (isLetter(text[i-1]) || isLetter(text[i+1])):
				odd++
			}
			all++
		}
	}
	return 2*odd > all
}

func transcode(file string, r io.Reader) func() (decoded, error) {
	scanner := bufio.NewScanner(transform.NewReader(r, utf.BOMOverride(transform.Nop)))
	scanner.Buffer(make([]byte, 4<<10), MaxRowBytes)
	scanner.Split(splitFragments())
	at := place{line: 1}
	var text []byte
	return func() (decoded, error) {
		if !scanner.Scan() {
			switch err := scanner.Err(); {
			case errors.Is(err, bufio.ErrTooLong):
				return decoded{}, rowTooLong(file, at)
			case err != nil:
				return decoded{}, fmt.Errorf("%s: %w", file, err)
			}
			return decoded{}, io.EOF
		}
		var err error
		text, _, err = transform.Append(mbcs.AutoDecoder{CP: codePageShiftJIS}, text[:0], scanner.Bytes())
		if err != nil || garbled(scanner.Bytes(), text) {
			return decoded{}, errorAt(file, at, "this is not text in UTF-8, Shift_JIS, or UTF-16 with a byte-order mark; "+saveAsUTF8)
		}
		d := decoded{string(text), at, !bytes.Equal(text, scanner.Bytes())}
		if endsLine(d.text) {
			at.line++
		}
		return d, nil
	}
}

// garbled reports whether decoding lost a character, or met NULs that are more than padding.
func garbled(raw, text []byte) bool {
	if len(raw) != len(text) && bytes.Contains(text, []byte("\uFFFD")) {
		return true
	}
	_, rest, _ := bytes.Cut(text, []byte{0})
	return len(rest) > 2 && rest[0] != 0 && rest[1] == 0 && rest[2] != 0
}

// splitFragments cuts after LF, CRLF or CR, and in a long line after a byte below 0x40, which is
// a whole character in both UTF-8 and Shift_JIS.
func splitFragments() bufio.SplitFunc {
	searched := 0
	return func(data []byte, atEOF bool) (int, []byte, error) {
		end := searched
		for end < len(data) && (data[end] >= 0x40 || data[end] != '\n' && data[end] != '\r' && end < fragmentBytes) {
			end++
		}
		undecided := end == len(data) || end == len(data)-1 && data[end] == '\r'
		if len(data) == 0 || undecided && !atEOF {
			searched = end
			return 0, nil, nil
		}
		if bytes.HasPrefix(data[end:], []byte("\r\n")) {
			end++
		}
		searched, end = 0, min(end+1, len(data))
		return end, data[:end], nil
	}
}

func endsLine(s string) bool { return strings.HasSuffix(s, "\n") || strings.HasSuffix(s, "\r") }

// lineReader joins fragments into whole lines and counts them.
type lineReader struct {
	file   string
	source fragments
	count  int
}

// next returns a line without its line end.
func (l *lineReader) next() (string, error) {
	line, err := l.source()
	if err != nil {
		return "", err
	}
	l.count++
	if endsLine(line) {
		return strings.TrimRight(line, "\r\n"), nil
	}
	parts, size := []string{line}, len(line)
	for !endsLine(line) {
		if line, err = l.source(); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return "", err
		}
		if size += len(line); size > MaxRowBytes {
			return "", rowTooLong(l.file, place{line: l.count})
		}
		parts = append(parts, line)
	}
	return strings.TrimRight(strings.Join(parts, ""), "\r\n"), nil
}

// replay yields the items of head, and then those of rest if there is one.
func replay[T any](head []T, rest func() (T, error)) func() (T, error) {
	return func() (item T, err error) {
		switch {
		case len(head) > 0:
			item, head = head[0], head[1:]
			return item, nil
		case rest == nil:
			return item, io.EOF
		}
		return rest()
	}
}

// The start of a file that its format and columns are judged by.
const (
	sampleItems = 200
	sampleBytes = 1 << 20
)

// peek returns the first items of next, and a function that yields everything from the start.
// An error is met again in its turn.
func peek[T any](next func() (T, error), size func(T) int) (head []T, all func() (T, error), err error) {
	for total := 0; len(head) < sampleItems && (total < sampleBytes || len(head) < 3); {
		item, err := next()
		if err != nil {
			all = replay(head, func() (none T, _ error) { return none, err })
			if errors.Is(err, io.EOF) {
				return head, all, nil
			}
			return head, all, err
		}
		head, total = append(head, item), total+size(item)
	}
	return head, replay(head, next), nil
}
