//go:build !engine

package token

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// hfConfig is a tokenizer_config.json.
type hfConfig struct {
	hfJapanese
	Class        string               `json:"tokenizer_class"`
	LowerCase    *bool                `json:"do_lower_case"`
	StripAccents *bool                `json:"strip_accents"`
	SpaceOutHan  *bool                `json:"tokenize_chinese_chars"`
	SplitWords   *bool                `json:"do_basic_tokenize"`
	NeverSplit   []string             `json:"never_split"`
	AddedTokens  map[int]hfAddedToken `json:"added_tokens_decoder"`
	Unknown      hfTokenName          `json:"unk_token"`
	First        hfTokenName          `json:"cls_token"`
	Last         hfTokenName          `json:"sep_token"`
	Padding      hfTokenName          `json:"pad_token"`
	Mask         hfTokenName          `json:"mask_token"`
}

// hfTokenName is written as a string or as an added token.
type hfTokenName string

func (n *hfTokenName) UnmarshalJSON(data []byte) error {
	var token hfAddedToken
	if json.Unmarshal(data, &token) == nil {
		*n = hfTokenName(token.Content)
		return nil
	}
	return json.Unmarshal(data, (*string)(n))
}

var plainBERTClasses = []string{"", "BertTokenizer", "DistilBertTokenizer", "ElectraTokenizer"}

// ParseBERTVocabulary reads the vocab.txt and tokenizer_config.json of a folder that has no
// tokenizer.json. It refuses, by name, any tokenizer class but the plain and the Japanese BERT one.
func ParseBERTVocabulary(vocabTXT, configJSON []byte) (*Spec, error) {
	var config hfConfig
	if err := json.Unmarshal(configJSON, &config); err != nil {
		return nil, fmt.Errorf("tokenizer_config.json: %w", err)
	}
	if err := config.check(); err != nil {
		return nil, fmt.Errorf("tokenizer_config.json: %w", err)
	}
	s, err := config.spec(string(vocabTXT))
	if err != nil {
		return nil, fmt.Errorf("vocab.txt: %w", err)
	}
	return s, nil
}

func (c *hfConfig) check() error {
	switch {
	case c.isJapanese():
		return c.checkJapanese()
	case c.WordTokenizer != "", !slices.Contains(plainBERTClasses, strings.TrimSuffix(c.Class, "Fast")):
		return unsupported("the tokenizer class %s", c.Class)
	case !orDefault(c.SplitWords, true) || len(c.NeverSplit) > 0:
		return unsupported("BertTokenizer with never_split or without do_basic_tokenize")
	}
	return nil
}

func (c *hfConfig) spec(vocabulary string) (*Spec, error) {
	if !utf8.ValidString(vocabulary) {
		return nil, errors.New("the file is not UTF-8")
	}
	ids, line := map[string]int32{}, int32(0)
	endsLine := unicode.IsSpace
	if c.isJapanese() { // its vocabularies have pieces of white space
		endsLine = func(char rune) bool { return char == '\r' || char == '\n' }
	}
	for text := range strings.Lines(vocabulary) {
		ids[strings.TrimRightFunc(text, endsLine)] = line
		line++
	}
	s := &Spec{}
	model := hfModel{UnknownToken: string(cmp.Or(c.Unknown, "[UNK]")), Continuation: new("##"), LongestWord: 100}
	if err := s.setWordPiece(ids, &model); err != nil {
		return nil, err
	}

	first, hasFirst := ids[string(cmp.Or(c.First, "[CLS]"))]
	last, hasLast := ids[string(cmp.Or(c.Last, "[SEP]"))]
	if !hasFirst || !hasLast {
		return nil, errors.New("the cls_token or the sep_token is not in the vocabulary")
	}
	s.before, s.after, s.words.split = []int32{first}, []int32{last}, splitAtSpaceAndPunctuation
	if c.isJapanese() {
		s.setJapanese(c)
	} else if err := s.addNormalizer(&hfNormalizer{
		Type: "BertNormalizer", CleanText: true, SpaceOutHan: orDefault(c.SpaceOutHan, true),
		StripAccents: c.StripAccents, LowerCase: orDefault(c.LowerCase, true),
	}); err != nil {
		return nil, err
	}

	var added []hfAddedToken
	for id, token := range c.AddedTokens {
		token.ID = id
		token.Normalized = token.Normalized && !c.isJapanese() // that class normalises after it has cut them out
		added = append(added, token)
	}
	for _, name := range []hfTokenName{cmp.Or(c.Padding, "[PAD]"), cmp.Or(c.Mask, "[MASK]")} {
		if id, found := ids[string(name)]; found {
			added = append(added, hfAddedToken{ID: int(id), Content: string(name), Special: true})
		}
	}
	return s, s.addTokens(added)
}
