//go:build engine && !mecab

package token

import "errors"

// HasMeCab says whether this build can Load a tokenizer that NeedsMeCab.
const HasMeCab = false

type dictionary struct{}

func (*reader) dictionary() (*dictionary, error) {
	return nil, errors.New("this build has no MeCab")
}

func (*encoding) encodeMeCabWords(string) {}
