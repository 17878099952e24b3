//go:build !engine

package token

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
)

// hfJapanese is what BertJapaneseTokenizer adds to a tokenizer_config.json.
type hfJapanese struct {
	WordTokenizer    string `json:"word_tokenizer_type"`
	SubwordTokenizer string `json:"subword_tokenizer_type"`
	CutWords         *bool  `json:"do_word_tokenize"`
	CutSubwords      *bool  `json:"do_subword_tokenize"`
	MeCab            struct {
		Dictionary json.RawMessage `json:"mecab_dic"` // null means whichever the system has
		Options    string          `json:"mecab_option"`
		Normalise  *bool           `json:"normalize_text"`
	} `json:"mecab_kwargs"`
}

const japaneseClass = "BertJapaneseTokenizer"

// isJapanese also knows the first checkpoints, which do not name their class here.
func (c *hfConfig) isJapanese() bool {
	return c.Class == japaneseClass || c.WordTokenizer != "" && slices.Contains(plainBERTClasses, c.Class)
}

// checkJapanese takes an unnamed dictionary for IPADIC. transformers has changed its default to
// unidic_lite, but the checkpoints that name none were pretrained before there was a choice.
func (c *hfConfig) checkJapanese() error {
	var part string
	switch dictionary := string(c.MeCab.Dictionary); {
	case c.WordTokenizer != "mecab":
		part = fmt.Sprintf("the word splitter %q", cmp.Or(c.WordTokenizer, "basic"))
	case c.MeCab.Options != "":
		part = fmt.Sprintf("the MeCab options %q", c.MeCab.Options)
	case dictionary == "null":
		part = "the system's own MeCab dictionary"
	case dictionary != "" && dictionary != `"ipadic"`:
		part = "the MeCab dictionary " + dictionary
	case c.SubwordTokenizer != "" && c.SubwordTokenizer != "wordpiece" && c.SubwordTokenizer != "character":
		part = fmt.Sprintf("the sub-word tokenizer %q", c.SubwordTokenizer)
	case orDefault(c.LowerCase, false):
		part = "do_lower_case"
	case !orDefault(c.CutWords, true) || !orDefault(c.CutSubwords, true) || !orDefault(c.MeCab.Normalise, true):
		part = "do_word_tokenize, do_subword_tokenize or normalize_text turned off"
	default:
		return nil
	}
	return fmt.Errorf("%s with %s is not supported; choose an encoder that uses MeCab with IPADIC, "+
		"such as tohoku-nlp/bert-base-japanese-whole-word-masking, or one that needs no dictionary", japaneseClass, part)
}

func (s *Spec) setJapanese(c *hfConfig) {
	s.steps = []step{{kind: composeCompatibly}}
	if c.SubwordTokenizer == "character" {
		s.words.split = splitCharacters // where the words end makes no difference
	} else {
		s.words.split, s.storedDictionary = splitWithMeCab, storedIPADIC()
	}
}
