package compress_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"shiwake/shared/token"
	"shiwake/trainer/compress"
)

func TestVocabularyKeepsTheLanguageAndEveryCharacter(t *testing.T) {
	pieces := []string{"[UNK]", "[CLS]", "[SEP]", "ポンプ", "バルブ", "н", "##а", "насос", "펌프", "設備", "设备", "设"}
	for i := range 9000 {
		pieces = append(pieces, fmt.Sprint("w", i))
	}
	var lines string
	for _, piece := range pieces {
		lines += piece + "\n"
	}
	spec, err := token.ParseBERTVocabulary([]byte(lines), json.RawMessage(`{"do_lower_case": false}`))
	require.NoError(t, err)
	binary, err := spec.MarshalBinary()
	require.NoError(t, err)
	whole, err := token.Load(binary)
	require.NoError(t, err)

	kept := map[string]bool{}
	for _, id := range compress.Vocabulary(spec.Pieces(), whole, []string{"ポンプ ポンプ w8999"}, true) {
		kept[pieces[id]] = true
	}
	for piece, want := range map[string]bool{
		"[UNK]": true, "バルブ": true, "н": true, "##а": true, "w0": true, "w8999": true, "設備": true, "设": true,
		"насос": false, "펌프": false, "w8998": false, "设备": false,
	} {
		require.Equal(t, want, kept[piece], piece)
	}
}
