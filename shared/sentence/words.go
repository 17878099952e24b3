package sentence

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// wordList holds the few words and endings that the rules know.
type wordList []string

func (l wordList) has(word string) bool { return slices.Contains(l, word) }

func (l wordList) starts(s string) bool {
	return slices.ContainsFunc(l, func(word string) bool { return strings.HasPrefix(s, word) })
}

func (l wordList) ends(s string) bool {
	return slices.ContainsFunc(l, func(word string) bool { return strings.HasSuffix(s, word) })
}

func words(list string) wordList { return strings.Fields(list) }

// Japanese.
var (
	// A line that ends so is unfinished, unless it has one of the closing endings.
	openEndings = words("は が を に で と の へ も や て ば っ さ から より および 及び 並び ところ という。） という。) という） という)")
	// These leave a sentence open in prose, but also end the items of a log.
	proseEndings = words("し ため 為 ず な ら おり あり なり 行い 行ない 伴い また なお")
	// Endings of a heading or an item that look open.
	closingEndings = words("こと もの について はじめに おわりに まで なし 無し 良し よし 見直し 外し とおり 高さ 長さ 深さ 厚さ 大きさ")
	// Nouns that often end an item of a log or a heading.
	itemEndings = words("確認 実施 発生 停止 交換 復旧 完了 終了 開始 再開 判明 推定 判断 発見 発報 連絡 報告 周知 予定 調査 点検 試験 清掃 済 済み 通り")
	// These open a sentence far more often than they follow a hard wrap.
	connectives = words("また なお さらに 更に しかし ただし その後 その結果 このため そのため この為 これにより したがって よって 以上 今後")
	// What a verb or an adjective ends with when its sentence does.
	finalForms = words("た る い す ん だ")

	// No sentence starts with these, but for the openers below.
	continuations = words(`を ん り る れ ら した して しな しま され させ する すべき せず いる いた いて いない いなか います いまし
		てい てお てき た こと から より によ にて におい におけ につ には にも に対 に関 であ では でき です での ます まし ませ まで とい とし とな
		との とも とす ない なかっ なっ なる など のみ ので のた もの おり あっ ある あり うち`)
	openers = words("したがって ただ たとえ たわみ たるみ たまたま においが においの においを ともに ある日 あるい りん ないし")
)

// continuesSentence reports whether a Japanese sentence could not start with s.
func continuesSentence(s string) bool {
	first, size := utf8.DecodeRuneInString(s)
	switch {
	case s == "":
		return false
	case !isHiragana(first):
		return isComma(first) || strings.ContainsRune("。｡．）)」｣』】］〕ーｰ々ァィゥェォッャュョｧｨｩｪｫｯｬｭｮﾞﾟ\u3099\u309A", first)
	case strings.ContainsRune("ぁぃぅぇぉっゃゅょ", first):
		return true
	case strings.ContainsRune("はがのにでとへもやしてず", first) && !isHiragana(firstRune(s[size:])):
		return true
	}
	return continuations.starts(s) && !openers.starts(s)
}

// English, in lower case but for the sentence openers.
var (
	// No sentence ends with these.
	leadingAbbreviations = words("mr mrs ms dr prof messrs e.g i.e vs cf viz approx ca incl excl")
	// These may end a sentence; the next word tells.
	abbreviations = words(`no nos fig figs ref sec ch vol p pp eq rev ver v tel ext art para dwg etc al inc corp co ltd bros
		dept div jr sr st mt ave rd gen gov sen rep min max avg temp press est qty dia assy mfg hr hrs ft lb lbs oz
		jan feb mar apr jun jul aug sep sept oct nov dec mon tue wed thu fri`)
	sentenceOpeners = words(`The This That These Those It Its He She We They I You There An A No Our Their His Her But However
		Then After Before When While If In On At As For So Both All Also Please Next Later`)
	// A line that ends with one of these is unfinished.
	linkingWords = words(`the a an of to and or but for with by from at as that which was were is are be been has have had
		its their than because into`)
)
