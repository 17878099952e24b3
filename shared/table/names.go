package table

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// rank is how surely a column's name tells what the column holds.
type rank int

const (
	unknown   rank = iota
	likely         // also used for other things, so the cells must agree
	usual          // means nothing else
	canonical      // the name that Shiwake itself writes
)

// vocabulary has the names of one kind of column, as nameKey spells them.
type vocabulary struct {
	canonical     string
	usual, likely *regexp.Regexp
}

var (
	textNames = vocabulary{
		"text",
		regexp.MustCompile(`^(texts|sentences?|body|文|本文|文章|テキスト|センテンス)$`),
		regexp.MustCompile(`(text|sentence|contents?|description|body|details?|^report|^document|^article|文|文章|テキスト|内容|詳細)(\(.*\))?$`),
	}
	labelNames = vocabulary{
		"labels",
		regexp.MustCompile(`^(labels?|tags?|ラベル|正解ラベル|タグ)\d*$`),
		regexp.MustCompile(`(labels?|ラベル|タグ|^tags?|^category|^categories|^class|^classes|^topics?|^分類|^区分|^種別|^役割|^正解|^カテゴリー?)\d*(\(.*\))?$`),
	}
	docNames = vocabulary{
		"doc",
		regexp.MustCompile(`^(doc|document|report|case|incident|ticket|article|.*(報告書?|レポート|文書|事例|案件|障害|故障|管理|記事|トラブル|不具合))(id|no|number|番号|#)$`),
		regexp.MustCompile(`^(id|no|#|番号|report|document|報告書?|レポート|文書|事例|案件)$`),
	}
)

func (v vocabulary) rank(name string) rank {
	const shortestUnknown = 120 // bytes; saves normalising whole texts
	if len(name) >= shortestUnknown || strings.TrimLeft(name, "0123456789") == "" {
		return unknown
	}
	switch key := nameKey(name); {
	case key == v.canonical:
		return canonical
	case v.usual.MatchString(key):
		return usual
	case v.likely.MatchString(key) && !isProse(name):
		return likely
	}
	return unknown
}

func (v vocabulary) bestRank(names []string) (best rank) {
	for _, name := range names {
		best = max(best, v.rank(name))
	}
	return best
}

// SameColumn reports whether two names would be taken for the same column.
func SameColumn(a, b string) bool { return nameKey(a) == nameKey(b) }

// nameKey is equal for column names that differ by letter case, width, spaces or punctuation.
func nameKey(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune("_-.\ufeff\u200b", r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(name))
}
