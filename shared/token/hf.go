//go:build !engine

package token

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// hfTokenizer is a tokenizer.json. Its truncation, padding and decoder do not concern us.
type hfTokenizer struct {
	Model         hfModel          `json:"model"`
	AddedTokens   []hfAddedToken   `json:"added_tokens"`
	Normalizer    *hfNormalizer    `json:"normalizer"`
	PreTokenizer  *hfPreTokenizer  `json:"pre_tokenizer"`
	PostProcessor *hfPostProcessor `json:"post_processor"`
}

type hfModel struct {
	Type         string          `json:"type"`
	Vocab        json.RawMessage `json:"vocab"`
	Merges       json.RawMessage `json:"merges"`
	UnknownID    *int32          `json:"unk_id"`
	ByteFallback bool            `json:"byte_fallback"`
	UnknownToken string          `json:"unk_token"`
	Continuation *string         `json:"continuing_subword_prefix"`
	LongestWord  uint16          `json:"max_input_chars_per_word"`
}

type hfAddedToken struct {
	ID         int    `json:"id"`
	Content    string `json:"content"`
	Special    bool   `json:"special"`
	Normalized bool   `json:"normalized"`
	SingleWord bool   `json:"single_word"`
	LeftStrip  bool   `json:"lstrip"`
	RightStrip bool   `json:"rstrip"`
}

// unknownPenalty is how far an unknown character scores below the rarest piece.
const unknownPenalty = 10

// ParseHuggingFace reads a tokenizer.json. It refuses, by name, any part that it cannot match exactly.
func ParseHuggingFace(tokenizerJSON []byte) (*Spec, error) {
	var file hfTokenizer
	if err := json.Unmarshal(tokenizerJSON, &file); err != nil {
		return nil, fmt.Errorf("tokenizer.json: %w", err)
	}
	s := &Spec{}
	err := s.setModel(&file.Model)
	if err == nil {
		err = s.setStages(&file)
	}
	if err != nil {
		return nil, fmt.Errorf("tokenizer.json: %w", err)
	}
	return s, nil
}

func unsupported(format string, args ...any) error {
	return fmt.Errorf("%s is not supported; choose an encoder with a WordPiece or SentencePiece Unigram "+
		"tokenizer, such as BERT, XLM-R or ModernBERT-ja", fmt.Sprintf(format, args...))
}

func (s *Spec) setModel(m *hfModel) error {
	// Older files leave the type to be told from the fields.
	switch {
	case m.Type == "BPE", m.Type == "" && m.Merges != nil:
		return unsupported("BPE, which RoBERTa and the English ModernBERT use in its byte-level form,")
	case m.Type == "Unigram", m.Type == "" && m.UnknownID != nil:
		return s.setUnigram(m)
	case m.Type == "WordPiece", m.Type == "" && m.Continuation != nil:
		var ids map[string]int32
		if err := json.Unmarshal(m.Vocab, &ids); err != nil {
			return fmt.Errorf("vocabulary: %w", err)
		}
		return s.setWordPiece(ids, m)
	}
	return unsupported("the model type %q", m.Type)
}

func (s *Spec) setWordPiece(ids map[string]int32, m *hfModel) error {
	size := 0
	for text, id := range ids {
		if id < 0 || id >= maxPieces {
			return fmt.Errorf("the piece %q has the impossible id %d", text, id)
		}
		size = max(size, int(id)+1)
	}
	s.entries = make([]entry, size)
	for text, id := range ids {
		if s.entries[id].inModel {
			return fmt.Errorf("two pieces have the id %d", id)
		}
		s.entries[id] = entry{Piece: Piece{Text: text}, inModel: true}
	}
	unknown, found := ids[m.UnknownToken]
	if !found || m.Continuation == nil || m.LongestWord == 0 {
		return errors.New("the WordPiece model lacks its unknown token, subword prefix or word length")
	}
	s.model, s.unknown, s.continuation, s.longestWord = wordPiece, unknown, *m.Continuation, int(m.LongestWord)
	return nil
}

func (s *Spec) setUnigram(m *hfModel) error {
	var vocabulary [][2]json.RawMessage
	if err := json.Unmarshal(m.Vocab, &vocabulary); err != nil {
		return fmt.Errorf("vocabulary: %w", err)
	}
	if m.UnknownID == nil || *m.UnknownID < 0 || int(*m.UnknownID) >= len(vocabulary) {
		return unsupported("a Unigram model without an unknown token")
	}
	s.entries = make([]entry, len(vocabulary))
	lowest := math.Inf(1)
	for id, pair := range vocabulary {
		e := &s.entries[id]
		var err error
		if e.Score, err = parseScore(string(pair[1])); err != nil || json.Unmarshal(pair[0], &e.Text) != nil {
			return fmt.Errorf("piece %d of the vocabulary is not a text and a score", id)
		}
		e.inModel, lowest = true, min(lowest, e.Score)
	}
	s.model, s.unknown, s.unknownScore = unigram, *m.UnknownID, lowest-unknownPenalty
	if m.ByteFallback {
		return s.findBytePieces()
	}
	return nil
}

// parseScore reads a number as Hugging Face's JSON parser does: its digits as an integer, scaled by
// a power of ten. That rounds twice, and the last bit decides between equally good cuts.
func parseScore(number string) (float64, error) {
	whole, fraction, _ := strings.Cut(number, ".")
	digits, err := strconv.ParseInt(whole+fraction, 10, 64)
	if err != nil {
		return strconv.ParseFloat(number, 64)
	}
	return float64(digits) / math.Pow10(len(fraction)), nil
}

func (s *Spec) findBytePieces() error {
	ids := map[string]int32{}
	for id, e := range s.entries {
		if strings.HasPrefix(e.Text, "<0x") {
			ids[e.Text] = int32(id)
		}
	}
	for b := range 256 {
		text := fmt.Sprintf("<0x%02X>", b)
		id, found := ids[text]
		if !found {
			return unsupported("byte fallback without the piece %s", text)
		}
		s.bytes = append(s.bytes, id)
	}
	return nil
}

// setStages reads everything around the model.
func (s *Spec) setStages(file *hfTokenizer) error {
	if err := s.addNormalizer(file.Normalizer); err != nil {
		return err
	}
	if err := s.addPreTokenizer(file.PreTokenizer); err != nil {
		return err
	}
	if err := s.setPostProcessor(file.PostProcessor); err != nil {
		return err
	}
	return s.addTokens(file.AddedTokens)
}

// addTokens comes last: it also takes the special tokens out of the reach of text.
func (s *Spec) addTokens(tokens []hfAddedToken) error {
	slices.SortFunc(tokens, func(a, b hfAddedToken) int { return cmp.Compare(a.ID, b.ID) })
	for _, token := range tokens {
		if err := s.addToken(token); err != nil {
			return err
		}
	}
	for _, id := range s.fixedIDs() {
		if id < 0 || int(id) >= len(s.entries) {
			return fmt.Errorf("the special token %d is not in the vocabulary", id)
		}
		s.entries[id].Required = true
	}
	for _, id := range slices.Concat([]int32{s.unknown}, s.before, s.after) {
		s.entries[id].inModel, s.entries[id].added = false, notAdded
	}
	return nil
}

func (s *Spec) addToken(token hfAddedToken) error {
	if token.ID == len(s.entries) {
		s.entries = append(s.entries, entry{Piece: Piece{Text: token.Content}})
	}
	if token.ID < 0 || token.ID >= len(s.entries) || s.entries[token.ID].Text != token.Content {
		return fmt.Errorf("the added token %q does not fit the vocabulary at id %d", token.Content, token.ID)
	}
	switch e := &s.entries[token.ID]; {
	case token.Special:
		e.Required, e.inModel = true, false
	case token.SingleWord || token.LeftStrip || token.RightStrip:
		return unsupported("the added token %q, with single_word, lstrip or rstrip,", token.Content)
	case token.Normalized:
		e.added = addedAfterNormalising
	default:
		e.added = addedAsTyped
	}
	return nil
}
