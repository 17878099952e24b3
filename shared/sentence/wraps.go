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
	narrowestProse   = 30 // of a ragged line that is clearly part of a sentence
	narrowestWrap    = 36 // of any other Japanese line
	narrowestEnglish = 50
	widestHeading    = 60
	nearby           = 4 // lines to either side that show where the writer wraps
)

// judgeBreaks decides each line's break. It works backwards, because a line is far likelier to be
// wrapped if the lines that follow lead to a full stop; a log never gets there. Then it works
// forwards, because a line as wide as a wrapped one beside it is wrapped too.
func (d *document) judgeBreaks(lines []line) {
	stopAhead := false
	for i := len(lines) - 2; i >= 0; i-- {
		stopAhead = lines[i+1].hasStop || stopAhead && lines[i+1].after == wrap
		j := d.junctionAfter(lines, i)
		j.stopAhead = stopAhead
		if lines[i].after = j.judge(); lines[i].after == softBreak && j.wrapsLike(j.next) {
			lines[i].after = wrap
		}
	}
	for i := 1; i < len(lines)-1; i++ {
		if j := d.junctionAfter(lines, i); lines[i].after == softBreak && j.wrapsLike(&lines[i-1]) {
			lines[i].after = wrap
		}
	}
}

func (d *document) junctionAfter(lines []line, i int) junction {
	return junction{
		line: &lines[i], next: &lines[i+1], text: d.content(&lines[i]), nextText: d.content(&lines[i+1]),
		earlier: lines[max(i-nearby, 0):i], later: lines[i+1 : min(i+1+nearby, len(lines))],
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
	if _, length := listMarker(j.nextText); length > 0 {
		// "(A)の", or the rest of "(A)、(B)".
		enumerates := j.next.marker == bullet && j.line.marker == noMarker && isComma(lastRune(j.text))
		if enumerates || continuesSentence(j.nextText[length:]) {
			return true
		}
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
	case j.isComplete():
		return false
	case !j.stopAhead:
		return j.isWrappedWithoutStop()
	case j.atColumn():
		return true
	case j.next.marker == field:
		return j.line.marker != field && j.isProse() && j.isFull()
	case j.line.marker == noMarker && j.next.indent > j.line.indent && !j.isProse(): // a paragraph under its heading
		return false
	case proseEndings.ends(j.text) && !closing, isLatin(last) && startsLowerCase(j.nextText):
		return true
	case j.couldEnd():
		return j.isFull() && j.hasTwin() && !connectives.starts(j.nextText)
	case j.isProse() && j.line.width >= narrowestProse && isJapanese(last):
		return j.line.marker == noMarker || j.line.width >= widestHeading || j.isFull()
	}
	return j.isFull()
}

// isWrappedWithoutStop asks for more evidence where no full stop lies ahead, as in a log or a list.
func (j *junction) isWrappedWithoutStop() bool {
	inItem := j.line.marker >= bullet && j.next.marker == noMarker
	hanging := j.line.marker != noMarker && j.next.marker == noMarker && j.next.indent > j.line.indent
	return j.isFull() && (hanging || !j.couldEnd() && (inItem && j.isProse() || j.atColumn()))
}

// wrapsLike reports whether a neighbour is wrapped at about this line's width.
func (j *junction) wrapsLike(neighbour *line) bool {
	if neighbour.after != wrap || j.line.width < narrowestProse || j.isComplete() {
		return false
	}
	difference := max(j.line.width-neighbour.width, neighbour.width-j.line.width)
	switch {
	case j.next.marker == field && j.line.marker == field, j.couldEnd() && connectives.starts(j.nextText):
		return false
	case j.couldEnd(), neighbour == j.next && !j.isProse(): // it may be an item or a heading
		return difference <= 2
	}
	return difference <= neighbour.width/4
}

// isComplete recognises a closed quotation, a closing note and a row of a table.
func (j *junction) isComplete() bool {
	return j.line.endsInStop || endsInAside(j.text) || strings.Contains(j.text, "\t") && strings.Contains(j.nextText, "\t")
}

// couldEnd reports whether the line ends as a sentence or an item would, but for the full stop.
func (j *junction) couldEnd() bool {
	return finalForms.ends(j.text) || closingEndings.ends(j.text) || itemEndings.ends(j.text)
}

// hasTwin reports whether a nearby line without a full stop at its end is about as wide as this one.
func (j *junction) hasTwin() bool {
	found := false
	j.forNearby(func(l *line) {
		found = found || !l.endsInStop && max(l.width-j.line.width, j.line.width-l.width) <= 2
	})
	return found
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
