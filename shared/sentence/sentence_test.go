package sentence_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"shiwake/shared/sentence"
)

func split(text string) []string {
	sentences := []string{}
	for _, span := range sentence.Split(text) {
		sentences = append(sentences, text[span.Start:span.End])
	}
	return sentences
}

func ExampleSplit() {
	text := "【原因】\n軸受が摩耗して\nいた。新品に交換した。"
	for _, span := range sentence.Split(text) {
		fmt.Printf("%q\n", text[span.Start:span.End])
	}
	// Output:
	// "【原因】"
	// "軸受が摩耗して\nいた。"
	// "新品に交換した。"
}

func TestAwkwardInputs(t *testing.T) {
	file, err := os.ReadFile("testdata/sentences.jsonl")
	require.NoError(t, err)
	require.NotEmpty(t, file)
	for row := range bytes.Lines(file) {
		var want struct {
			Text      string
			Sentences []string
		}
		require.NoError(t, json.Unmarshal(row, &want))
		assert.Equal(t, want.Sentences, split(want.Text))
	}
}

// The texts are model-written; ¦ marks each boundary.
var kinds = map[string]string{
	"log without stops":       "ポンプ停止\n¦現場確認、異音あり\n¦ベルト交換\n¦試運転異常なし",
	"log with times":          "10:20 2号ラインの搬送コンベアが過負荷で停止\n¦10:25 駆動側ベアリングの摩耗と発熱を確認\n¦11:00 ベアリングを交換して運転を再開した。",
	"log that ends in a stop": "搬送コンベア2号機で異音が発生\n¦駆動側ベアリングの摩耗を確認\n¦ベアリングを交換した。",
	"log of verbs":            "弁を閉じた\n¦配管を外した\n¦にじみは止まった\n¦ただし再点検が必要",
	"form":                    "件名：空調機の停止について\n¦原因：フィルタの目詰まり\n¦対策：\n¦毎月清掃する。",
	"plain headings":          "事象の概要\n¦送風機が停止した。\n¦原因について\n¦ベルトが切れていた。",
	"numbered headings":       "１．発生状況\n　¦送風機が停止した。\n¦（１）外観点検の結果\n　¦傷はなかった。\n¦2.1 対策\n¦ア．ベルトを替えた。",
	"long heading":            "第二工場の排水処理設備における薬注ポンプの停止\n¦三月三日の朝、巡回中の運転員が薬注ポンプの停止に気付き、予備機へ切り替えた。",
	"list after a comma":      "対策として、\n¦・弁の交換\n¦・手順書の改訂",
	"numbers with a bracket":  "警報（圧力低が出た。\n¦1) 弁を閉じた。\n¦2) 配管を替えた。",
	"numbers within a line":   "次を行った。¦１．弁を閉じた。¦２．配管を替えた。",
	"hanging indent":          "・制御盤内の端子台に緩みがないことを全数点検\n　表に記録\n¦・盤内を清掃",
	"wrap inside a word":      "昨日の夕方、第二工場の排水処理設備で薬注ポン\nプが停止した。¦予備機に切り替えた。",
	"wrap before a particle":  "冷却水配管\nの継手が緩んでいた。",
	"wrap inside brackets":    "盤に「温度異常。\n運転を停止します。」と出た。¦補機（以下「予備\n機」という。）\nを起動した。",
	"wrap before a letter":    "巡回中の運転員が、地下一階にある給水ポンプ\n（Ａ）の停止に気付いた。",
	"wrap inside a number":    "確認したところ、給水ポンプの吐出圧は０．\n３５ＭＰａだった。",
	"wrap in an enumeration":  "給水ポンプ（Ａ）、\n（Ｂ）両号機を止めた。",
	"wrapped item, no stop":   "・給水ポンプの軸受を新品に交換し、振動値を測\n定して基準内にあることを運転課と保全課の両\n者で確認\n¦・手順書を改訂",
	"missing stop":            "巡回中の運転員が、地下一階の給水ポンプから異音がするのに気付いた\n¦予備機に切り替えた。",
	"Markdown":                "# Cause\n¦the seal wore out.\n¦## Action\n¦* Replaced it",
	"narrow column":           "第二工場排水処理設備\n薬注装置制御盤内部端\n子台焼損事故調査報告\n書完成。",
	"blank line":              "異常はないものと\n\n¦次の項目",
	"old line ends":           "停止\r¦復旧\r\r\n¦完了\u2028¦報告",
	"aside":                   "傷があった。¦（図１参照）\n¦部品を替えた。¦（予備は二個ある。）¦この後、復旧した。",
	"quote then particle":     "「止まった。」と連絡があった。¦本当か？と聞いた。",
	"rules and tables":        "点検結果\n¦-----\n¦項目\t結果\n¦振動\t良。",
	"dots in Japanese":        "Ｓ．Ｒ．Ｕの記録.xlsxを見た．¦値は５ＭＰａ．¦次にＣｈ．Ｄを見た.¦3台とも正常だった.",
	"dots beside circles":     "上記１．の形状．寸法を測った。¦Yahoo!ニュースに載った。",
	"byte order mark":         "\uFEFF¦停止した。\u200B",
	"padding and Ctrl-Z":      "停止した。\x00\x00\n¦\u202A復旧した。\u202C\r\n\x1a",
	"abbreviations":           "Dr. Lee of Acme Inc. came at 9 a.m. on Jan. 5. ¦See Fig. 2, e.g. Part B. ¦It was made in the U.S. ¦The temp. rose.",
	"initials":                "It was signed by J. R. Smith. ¦We stopped pump A. ¦Then it cooled.",
	"English quotes":          `The panel read "Fault. Call service." ¦We did. ¦"Why?" she asked. ¦The 2" pipe leaked. ¦The 3" one held.`,
	"English wraps":           "Root cause\n¦The bearing ran dry because the\nGrease line was blocked\nby scale. ¦It seized... and stopped.",
	"English capitals wrap":   "After the alarm cleared, the night shift operator telephoned\nNorthern Power to report it.",
	"English log":             "pump stopped\n¦seal replaced\n¦- Test run OK\n¦- Closed",
	"lower-case prose":        "pump stopped. ¦replaced the seal. ¦ok now",
}

func TestKindsOfText(t *testing.T) {
	for name, marked := range kinds {
		t.Run(name, func(t *testing.T) {
			var want []string
			for part := range strings.SplitSeq(marked, "¦") {
				if part = strings.TrimFunc(part, isBlank); part != "" {
					want = append(want, part)
				}
			}
			assert.Equal(t, want, split(strings.ReplaceAll(marked, "¦", "")))
		})
	}
}

func TestDistantBracketsDoNotPair(t *testing.T) {
	assert.Len(t, split("警報（"+strings.Repeat("弁を点検した。", 100)+"以上）"), 101)
}

func isBlank(char rune) bool {
	return unicode.In(char, unicode.White_Space, unicode.Cc) || strings.ContainsRune("\uFEFF\u200B\u200E\u200F\u202A\u202B\u202C\u202D\u202E", char)
}

func requireNothingLost(t *testing.T, text string) {
	end := 0
	for _, span := range sentence.Split(text) {
		require.True(t, end <= span.Start && span.Start < span.End, "order in %q", text)
		require.Empty(t, strings.TrimFunc(text[end:span.Start], isBlank), "lost from %q", text)
		found := text[span.Start:span.End]
		require.Equal(t, strings.TrimFunc(found, isBlank), found, "in %q", text)
		require.True(t, utf8.ValidString(found) || !utf8.ValidString(text), "cut character in %q", text)
		end = span.End
	}
	require.Empty(t, strings.TrimFunc(text[end:], isBlank), "lost from %q", text)
}

func TestNothingIsLost(t *testing.T) {
	parts := strings.Split("。|．|.|!|？|「|」|（|)|\"|【|】|\n|\n|\r\n| |　|、|・|1|２|a|No|The|弁|を|た|:|-|注|\xff|\x00|𠮷", "|")
	random := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		var text strings.Builder
		for range random.IntN(24) {
			text.WriteString(parts[random.IntN(len(parts))])
		}
		requireNothingLost(t, text.String())
	}
}

func FuzzSplit(f *testing.F) {
	for _, text := range kinds {
		f.Add(strings.ReplaceAll(text, "¦", ""))
	}
	f.Fuzz(requireNothingLost)
}

// The rate of each must not fall as the size grows.
func BenchmarkSplit(b *testing.B) {
	units := map[string]string{
		"prose": kinds["wrap inside a word"] + "\n", "openers": "「（", "closers": "。）", "pairs": "（。）",
		"dots": "a. ", "quotes": `."`, "lines": "あ\n", "numbers": "1. ",
	}
	for name, unit := range units {
		for _, size := range []int{1e5, 1e7} {
			text := strings.Repeat(unit, size/len(unit))
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					sentence.Split(text)
				}
			})
		}
	}
}
