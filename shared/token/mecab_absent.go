//go:build engine && !mecab

package token

type dictionary struct{}

func (*reader) dictionary() (*dictionary, error) { return nil, ErrNoMeCab }

func (*encoding) encodeMeCabWords(string) {}
