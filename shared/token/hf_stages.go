//go:build !engine

package token

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"
)

type hfNormalizer struct {
	Type         string          `json:"type"`
	Sequence     []*hfNormalizer `json:"normalizers"`
	CleanText    bool            `json:"clean_text"`
	SpaceOutHan  bool            `json:"handle_chinese_chars"`
	StripAccents *bool           `json:"strip_accents"`
	LowerCase    bool            `json:"lowercase"`
	CharacterMap []byte          `json:"precompiled_charsmap"`
	Pattern      struct{ String, Regex string }
	Content      string `json:"content"`
	Prepend      string `json:"prepend"`
	StripLeft    bool   `json:"strip_left"`
	StripRight   bool   `json:"strip_right"`
}

func (s *Spec) addNormalizer(n *hfNormalizer) error {
	if n == nil {
		return nil
	}
	add := func(wanted bool, next step) {
		if wanted {
			s.steps = append(s.steps, next)
		}
	}
	switch n.Type {
	case "Sequence":
		for _, inner := range n.Sequence {
			if err := s.addNormalizer(inner); err != nil {
				return err
			}
		}
	case "BertNormalizer":
		add(n.CleanText, step{kind: cleanText})
		add(n.SpaceOutHan, step{kind: spaceOutHan})
		add(orDefault(n.StripAccents, n.LowerCase), step{kind: stripAccents})
		add(n.LowerCase, step{kind: lowerCase})
	case "Lowercase":
		add(true, step{kind: lowerCase})
	case "Strip":
		add(n.StripLeft, step{kind: trimLeft})
		add(n.StripRight, step{kind: trimRight})
	case "Prepend":
		add(true, step{kind: prependText, content: n.Prepend})
	case "Precompiled":
		next, err := characterMapStep(n.CharacterMap)
		add(err == nil, next)
		return err
	case "Replace":
		next, err := replaceStep(n)
		add(err == nil, next)
		return err
	default:
		return unsupported("the normalizer %q", n.Type)
	}
	return nil
}

// replaceStep knows the few regular expressions that converters from SentencePiece write. An engine
// for all of them would be large, and its dialect would not be Hugging Face's.
func replaceStep(n *hfNormalizer) (step, error) {
	switch regex := n.Pattern.Regex; {
	case n.Pattern.String != "":
		return step{replaceText, n.Pattern.String, n.Content}, nil
	case regex == " {2,}":
		return step{kind: replaceSpaceRuns, content: n.Content}, nil
	case regex != "" && !strings.ContainsAny(regex, `\.+*?()|[]{}^$`):
		return step{replaceText, regex, n.Content}, nil
	default:
		return step{}, unsupported("the normalizer \"Replace\" with the pattern %q", regex)
	}
}

type hfPreTokenizer struct {
	Type           string            `json:"type"`
	Sequence       []*hfPreTokenizer `json:"pretokenizers"`
	Replacement    string            `json:"replacement"`
	AddPrefixSpace *bool             `json:"add_prefix_space"`
	PrependScheme  string            `json:"prepend_scheme"`
	Split          *bool             `json:"split"`
}

func (s *Spec) addPreTokenizer(p *hfPreTokenizer) error {
	if p == nil {
		return nil
	}
	if s.words.mark != 0 {
		return unsupported("the pre-tokenizer %q after Metaspace", p.Type)
	}
	switch p.Type {
	case "Sequence":
		for _, inner := range p.Sequence {
			if err := s.addPreTokenizer(inner); err != nil {
				return err
			}
		}
	case "WhitespaceSplit":
		s.words.split = max(s.words.split, splitAtSpace)
	case "BertPreTokenizer":
		s.words.split = splitAtSpaceAndPunctuation
	case "Metaspace":
		return s.setMetaspace(p)
	default:
		return unsupported("the pre-tokenizer %q", p.Type)
	}
	return nil
}

func (s *Spec) setMetaspace(p *hfPreTokenizer) error {
	mark, size := utf8.DecodeRuneInString(p.Replacement)
	if s.model != unigram || size == 0 || size != len(p.Replacement) || mark == 0 || mark >= basicPlane {
		return unsupported("Metaspace with WordPiece or with the replacement %q", p.Replacement)
	}
	s.words.mark, s.words.splitAtMark = mark, orDefault(p.Split, true)
	switch scheme := p.PrependScheme; {
	case scheme == "never", !orDefault(p.AddPrefixSpace, true):
		s.words.prepend = prependNever
	case scheme == "always", scheme == "":
		s.words.prepend = prependAlways
	// "First" means at offset 0 of the text as typed, and earlier stages would lose track of that.
	case scheme == "first" && len(s.steps) == 0 && s.words.split == splitNowhere:
		s.words.prepend = prependFirst
	default:
		return unsupported("Metaspace with the prepend_scheme %q at this stage", scheme)
	}
	return nil
}

type hfPostProcessor struct {
	Type     string `json:"type"`
	Template []struct {
		SpecialToken *struct{ ID string }
		Sequence     *struct {
			Segment int `json:"type_id"`
		}
	} `json:"single"`
	SpecialTokens map[string]struct{ IDs []int32 } `json:"special_tokens"`
	First         [2]json.RawMessage               `json:"cls"` // text and id
	Last          [2]json.RawMessage               `json:"sep"`
}

func (s *Spec) setPostProcessor(p *hfPostProcessor) error {
	if p == nil {
		return unsupported("a tokenizer that puts no special tokens around a text")
	}
	switch p.Type {
	case "BertProcessing", "RobertaProcessing":
		s.before, s.after = make([]int32, 1), make([]int32, 1)
		if json.Unmarshal(p.First[1], &s.before[0]) != nil || json.Unmarshal(p.Last[1], &s.after[0]) != nil {
			return fmt.Errorf("%s lacks the ids of its special tokens", p.Type)
		}
	case "TemplateProcessing":
		side := &s.before
		for _, part := range p.Template {
			switch {
			case part.SpecialToken != nil:
				*side = append(*side, p.SpecialTokens[part.SpecialToken.ID].IDs...)
			case part.Sequence != nil && part.Sequence.Segment == 0 && side == &s.before:
				side = &s.after
			default:
				return unsupported("a template that repeats the text or gives it another token type")
			}
		}
		// Without any, an empty text would give an empty window, whose mean does not exist.
		if len(s.before)+len(s.after) == 0 {
			return s.setPostProcessor(nil)
		}
	default:
		return unsupported("the post-processor %q", p.Type)
	}
	return nil
}

func orDefault(option *bool, otherwise bool) bool {
	if option == nil {
		return otherwise
	}
	return *option
}
