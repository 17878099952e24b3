package modelfile

import (
	"encoding/json/jsontext"
	"errors"
	"io"
	"strconv"
	"strings"
)

// header is the JSON at the start of a safetensors file.
type header struct {
	metadata map[string]string
	entries  map[string]entry
}

// entry says where one tensor lies in the data after the header.
type entry struct {
	dtype   string
	shape   []int
	offsets []int // start and end
}

func parseHeader(text string) (header, error) {
	h := header{map[string]string{}, map[string]entry{}}
	p := newParser(text)
	p.object(func(name string) {
		if name == "__metadata__" {
			p.object(func(key string) { h.metadata[key] = p.text() })
			return
		}
		var e entry
		p.object(func(key string) {
			switch key {
			case "dtype":
				e.dtype = p.text()
			case "shape":
				e.shape = p.integers()
			case "data_offsets":
				e.offsets = p.integers()
			default:
				p.err = errUnexpected
			}
		})
		h.entries[name] = e
	})
	return h, p.finish()
}

// parser reads JSON of a known structure, and does nothing more after its first error.
// Unmarshalling by reflection would double the engine's download.
type parser struct {
	decoder *jsontext.Decoder
	err     error
}

var errUnexpected = errors.New("unexpected JSON")

func newParser(text string) *parser {
	return &parser{decoder: jsontext.NewDecoder(strings.NewReader(text))}
}

func (p *parser) next(kind jsontext.Kind) string {
	if p.err != nil {
		return ""
	}
	token, err := p.decoder.ReadToken()
	if err != nil || token.Kind() != kind {
		p.err = errUnexpected
		return ""
	}
	return token.String()
}

func (p *parser) text() string { return p.next('"') }

func (p *parser) sequence(open, closing jsontext.Kind, element func()) {
	p.next(open)
	for p.err == nil && p.decoder.PeekKind() != closing {
		element()
	}
	p.next(closing)
}

func (p *parser) array(element func()) { p.sequence('[', ']', element) }

func (p *parser) object(member func(key string)) {
	p.sequence('{', '}', func() { member(p.text()) })
}

func (p *parser) integers() (list []int) {
	p.array(func() {
		var n int
		n, p.err = strconv.Atoi(p.next('0'))
		list = append(list, n)
	})
	return list
}

func (p *parser) finish() error {
	if p.err != nil {
		return p.err
	}
	if _, err := p.decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return errUnexpected
	}
	return nil
}
