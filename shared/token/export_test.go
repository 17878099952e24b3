package token

import "shiwake/shared/ipadic"

// WithMeCab makes a spec cut words by another dictionary, such as one small enough to fuzz.
func (s *Spec) WithMeCab(d *ipadic.Dictionary) *Spec {
	var w writer
	w.dictionary(d, "")
	s.words.split, s.storedDictionary = splitWithMeCab, w
	return s
}
