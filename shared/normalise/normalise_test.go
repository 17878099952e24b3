package normalise_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"

	"shiwake/shared/normalise"
)

func ExampleText() {
	fmt.Println(normalise.Text("ﾎﾟﾝﾌﾟ（Ａ）は，吐出圧が\r\n　０．３５ＭＰａに低下した．"))
	// Output: ポンプ(A)は、吐出圧が0.35MPaに低下した。
}

// A change to any of these results changes what saved models see, and needs a new Rule.
func TestWaysOfTypingReadAlike(t *testing.T) {
	for want, ways := range map[string][]string{
		"バルブを交換した。":              {"ﾊﾞﾙﾌﾞを交換した｡", "ハ\u3099ルフ゛を交換した．", "ﾊ\nﾞﾙﾌﾞを交\r\n　　換した.", "\uFEFFバル\u200Bブを 交換した。\x00\n"},
		"1号機のPLC-01":             {"１号機のＰＬＣ－０１", "1 号機の PLC−01", "1号機のPL\nC‐\n01"},
		"弁(A)、(B)は、1、2号機で1,180回": {"弁（Ａ），（Ｂ）は，１，２号機で１，１８０回", "弁(A), (B)は､1、2号機で1,1\n80回"},
		"停止した(3月)。":              {"停止した（３月）．"},
		"10~20°C、5m3":            {"１０〜２０℃、５㎥", "10～20°C、5m³"},
		"葛飾区":                    {"葛\U000E0100飾区"},
		"警報「ROD DRIFT」":          {"警報「ＲＯＤ　　ＤＲＩＦＴ」"},
		"画面にServer Errorと出た":     {"画面に Server\nError と出た"},
		`It's "dry", so stop.`:   {"  It’s “dry”,\r\nso \t\u00A0st\u00ADop. "},
		"":                       {" \n　\u200B"},
	} {
		for _, typed := range append(ways, want) {
			assert.Equal(t, want, normalise.Text(typed), "%q", typed)
		}
	}
}

func TestMeaningIsKept(t *testing.T) {
	for typed, want := range map[string]string{
		"10²回と10¹²回":               "10 2回と10 12回",
		"①5台と1½本":                  "1 5台と1 1⁄2本",
		"1.概要は報告.pdfのNo.2":         "1.概要は報告.pdfのNo.2",
		"停止...再開":                  "停止...再開",
		"値は10 20と並ぶ":               "値は10 20と並ぶ",
		"Pump A, from 東京, failed.": "Pump A, from東京、failed.",
		"펌프가 멈췄다":                  "펌프가 멈췄다",
	} {
		assert.Equal(t, want, normalise.Text(typed))
	}
}

func lettersAndDigits(s string) string {
	return strings.Map(func(char rune) rune {
		if unicode.IsLetter(char) || unicode.IsDigit(char) {
			return char
		}
		return -1
	}, norm.NFKD.String(strings.ToValidUTF8(s, "?")))
}

func requireNothingDropped(t *testing.T, text string) {
	got := normalise.Text(text)
	require.True(t, utf8.ValidString(got), "%q", text)
	require.Equal(t, lettersAndDigits(text), lettersAndDigits(got), "%q", text)
	require.NotContains(t, got, "  ", "%q", text)
	require.NotContains(t, got, "\n", "%q", text)
}

func TestNothingIsDropped(t *testing.T) {
	parts := strings.Split("弁|ｶ|ﾞ|，|.|．|、|\r\n| |　|1|２|000|²|①|a|word|é|)|\u200B|\xff|𠮷|㈱", "|")
	random := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		var text strings.Builder
		for range random.IntN(16) {
			text.WriteString(parts[random.IntN(len(parts))])
		}
		requireNothingDropped(t, text.String())
	}
}

func FuzzText(f *testing.F) {
	f.Add("ﾎﾟﾝﾌﾟ（Ａ）は，1,180回\r\n　止まった． It's 10².")
	f.Fuzz(requireNothingDropped)
}

func BenchmarkText(b *testing.B) {
	text := strings.Repeat("冷却水ポンプ（Ａ）は，吐出圧が\r\n　０．３５ＭＰａに低下したため停止した．", 1e5)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		normalise.Text(text)
	}
}
