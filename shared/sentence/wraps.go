package sentence

import (
	"strings"
	"unicode"
)

// lineBreak is what the end of a line means.
type lineBreak uint8

const (
	hardBreak lineBreak = iota // ends a sentence, and any open bracket
	softBreak                  // ends a sentence unless it is inside brackets
	wrap                       // only layout
)

// Widths are in columns; a Japanese character takes two.
const (
	narrowestColumn  = 16 // of lines that all break at the same place
	narrowestWrap    = 36 // of a ragged Japanese line
	narrowestEnglish = 50
	widestHeading    = 60
	nearby           = 4 // lines to either side that show where the writer wraps
)

// judgeBreaks decides each line's break. It works backwards, because a line is far likelier to be
// wrapped if the lines that follow lead to a full stop; a log never gets there.
func (d *document) judgeBreaks(lines []line) {
	stopAhead := false
	for i := len(lines) - 2; i >= 0; i-- {
		next := &lines[i+1]
		stopAhead = next.hasStop || stopAhead && next.after == wrap
		j := junction{
			line: &lines[i], next: next, text: d.content(&lines[i]), nextText: d.content(next),
			earlier: lines[max(i-nearby, 0):i], later: lines[i+1 : min(i+1+nearby, len(lines))],
			stopAhead: stopAhead,
		}
		lines[i].after = j.judge()
	}
}

// junction is the evidence about one line break.
type junction struct {
	line, next     *line
	text, nextText string
	earlier, later []line
	stopAhead      bool
}

func (j *junction) judge() lineBreak {
	switch {
	case isRule(j.text), isRule(j.nextText):
		return hardBreak
	case j.line.blankAfter:
		if isComma(lastRune(j.text)) && isJapanese(firstRune(j.nextText)) && j.next.marker == noMarker {
			return wrap
		}
		return hardBreak
	case j.next.marker >= bullet && !j.markerIsText():
		return hardBreak
	case j.line.endsInStop && isTerminator(lastRune(j.text)):
		return softBreak
	case continuesSentence(j.nextText):
		return wrap
	case isHeading(j.text) && !j.atColumn():
		return hardBreak
	case j.isWrapped():
		return wrap
	}
	return softBreak
}

// markerIsText reports whether a wrap just happened to fall before "(A)", "・" or the like.
func (j *junction) markerIsText() bool {
	if j.line.endsInStop {
		return false
	}
	if _, length := listMarker(j.nextText); length > 0 && continuesSentence(j.nextText[length:]) {
		return true
	}
	if j.next.marker == numbered || j.line.marker == bullet || !j.stopAhead {
		return false
	}
	for _, l := range j.later[1:] {
		if l.marker == bullet {
			return false
		}
	}
	return j.atColumn() || j.isFull() && j.isProse() && !finalForms.ends(j.text) && !isComma(lastRune(j.text))
}

// isWrapped weighs the words around the break first, and then the shape of the lines.
func (j *junction) isWrapped() bool {
	last, closing := lastRune(j.text), closingEndings.ends(j.text)
	switch {
	case isComma(last), closerOf(last) != 0 && last != '"', openEndings.ends(j.text) && !closing:
		return true
	case linkingWords.has(suffix(j.text, longestWord, func(char rune) bool { return !isSpace(char) })):
		return true
	case j.line.endsInStop, endsInAside(j.text), strings.Contains(j.text, "\t") && strings.Contains(j.nextText, "\t"):
		return false
	case !j.stopAhead: // only a list item with a hanging indent
		return j.line.marker != noMarker && j.next.marker == noMarker && j.next.indent > j.line.indent && j.isFull()
	case j.atColumn():
		return true
	case j.next.marker == field:
		return j.line.marker != field && j.isProse() && j.isFull()
	case j.line.marker == noMarker && j.next.indent > j.line.indent && !j.isProse(): // a paragraph under its heading
		return false
	case proseEndings.ends(j.text) && !closing, isLatin(last) && startsLowerCase(j.nextText):
		return true
	case j.isProse() && j.line.width >= narrowestWrap && !finalForms.ends(j.text) && !closing && isJapanese(last):
		return j.line.marker == noMarker || j.line.width >= widestHeading || j.isFull()
	}
	return j.isFull() && (j.isProse() || !closing)
}

// isProse reports whether the line has punctuation, or goes on from the one before; headings do neither.
func (j *junction) isProse() bool {
	return j.line.hasComma || j.line.hasStop || continuesSentence(j.text)
}

// isFull reports whether the line is about as wide as the text around it allows.
func (j *junction) isFull() bool {
	word := prefix(j.nextText, longestWord, func(char rune) bool { return char < unicode.MaxASCII && !isSpace(char) })
	least := int32(narrowestWrap)
	if !strings.ContainsFunc(j.text, isJapanese) {
		least = narrowestEnglish
	}
	widest := j.next.width
	if !j.isProse() && j.line.width < widestHeading {
		j.forNearby(func(l *line) { widest = max(widest, l.width) })
	}
	return j.line.width >= least && j.line.width+int32(len(word))+4 >= widest-widest/8
}

// atColumn reports whether the line ends where two others nearby do, and none goes further: the
// mark of a program that wraps at a fixed width or count.
func (j *junction) atColumn() bool {
	sameWidth, sameLength, wider, longer := 0, 0, false, false
	j.forNearby(func(l *line) {
		// Punctuation may hang over the edge.
		wider, longer = wider || l.width > j.line.width+2, longer || l.length > j.line.length+1
		if l.endsInStop {
			return
		}
		if difference := l.width - j.line.width; -1 <= difference && difference <= 1 {
			sameWidth++
		}
		if l.length == j.line.length {
			sameLength++
		}
	})
	return j.line.width >= narrowestColumn && (sameWidth >= 2 && !wider || sameLength >= 2 && !longer)
}

func (j *junction) forNearby(visit func(*line)) {
	for _, side := range [][]line{j.earlier, j.later} {
		for i := range side {
			visit(&side[i])
		}
	}
}
