package pretrained_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"shiwake/trainer/pretrained"
	"shiwake/trainer/traintest"
)

// privateHub serves the tiny BERT as acme/tiny to whoever has the token.
func privateHub(t *testing.T) *httptest.Server {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		file := path.Base(r.URL.Path)
		w.Header().Set("ETag", `"`+file+`"`)
		switch {
		case r.Header.Get("Authorization") != "Bearer secret":
			http.Error(w, "no entry", http.StatusUnauthorized)
		case strings.HasPrefix(r.URL.Path, "/api/models/acme/tiny/"):
			_, _ = w.Write([]byte(`{"sha": "` + strings.Repeat("a", 40) + `", "siblings": [{"rfilename": "config.json"},
				{"rfilename": "model.safetensors"}, {"rfilename": "tokenizer.json"}, {"rfilename": "README.md"}]}`))
		case file == "README.md":
			_, _ = w.Write([]byte("---\nlanguage: ja\nlicense: mit\n---\n"))
		default:
			http.ServeFile(w, r, traintest.Testdata("encoders", "bert", file))
		}
	}))
	t.Cleanup(server.Close)
	return server
}

func TestDownloadFollowsTheHubsVariables(t *testing.T) {
	home, server := t.TempDir(), privateHub(t)
	for name, value := range map[string]string{"HF_ENDPOINT": server.URL, "HF_HOME": home, "HF_HUB_CACHE": "", "HF_TOKEN": "wrong", "HF_HUB_OFFLINE": ""} {
		t.Setenv(name, value)
	}
	_, err := pretrained.Locate(t.Context(), "acme/tiny")
	require.ErrorContains(t, err, "HF_TOKEN")

	t.Setenv("HF_TOKEN", "secret")
	t.Setenv("HF_HUB_OFFLINE", "1")
	_, err = pretrained.Locate(t.Context(), "acme/tiny")
	require.ErrorContains(t, err, "HF_HUB_OFFLINE is set")

	t.Setenv("HF_HUB_OFFLINE", "0")
	source, err := pretrained.Locate(t.Context(), "acme/tiny")
	require.NoError(t, err)
	require.True(t, strings.HasPrefix(source.Dir, filepath.Join(home, "hub", "models--acme--tiny")), source.Dir)
	require.Equal(t, "mit", source.Licence())
	_, err = source.Encoder([]int32{0, 1})
	require.NoError(t, err)

	server.Close()
	for _, offline := range []string{"", "true"} {
		t.Setenv("HF_HUB_OFFLINE", offline)
		again, err := pretrained.Locate(t.Context(), "acme/tiny")
		require.NoError(t, err)
		require.Equal(t, source, again)
	}
}

// altered copies a tiny encoder with some keys of its config.json changed.
func altered(t *testing.T, name string, changes map[string]any) pretrained.Source {
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(traintest.Testdata("encoders", name))))
	data, err := os.ReadFile(filepath.Join(dir, "config.json"))
	require.NoError(t, err)
	var config map[string]any
	require.NoError(t, json.Unmarshal(data, &config))
	for key, value := range changes {
		config[key] = value
	}
	data, err = json.Marshal(config)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "config.json"), data, 0o644))
	return pretrained.Source{Name: name, Dir: dir}
}

func TestRefusesWhatItWouldComputeWrongly(t *testing.T) {
	for cause, changes := range map[string]map[string]any{
		`"mpnet"`:                 {"model_type": "mpnet"},
		`"relu" activation`:       {"hidden_act": "relu"},
		`"relative_key" position`: {"position_embedding_type": "relative_key"},
		"impossible sizes":        {"num_attention_heads": 5},
		"lacks encoder.layer.3":   {"num_hidden_layers": 4},
	} {
		_, err := altered(t, "bert", changes).Encoder([]int32{0})
		require.ErrorContains(t, err, cause)
	}
}

func TestReadsModernBERTConfigOfTransformers4(t *testing.T) {
	old := altered(t, "modernbert", map[string]any{"layer_types": nil, "rope_parameters": nil, "global_rope_theta": 160000, "local_rope_theta": 10000})
	model, err := old.Encoder([]int32{0})
	require.NoError(t, err)
	require.Equal(t, traintest.Load(t, "modernbert").Model.Config, model.Config)
}

func TestTohokuLayoutGivesTransformersIDs(t *testing.T) {
	g := traintest.Load(t, "bert-japanese")
	for i, text := range g.Texts {
		require.Equal(t, g.IDs[i:i+1], g.Tokenizer.Windows(text, g.Model.Window), text)
	}
}

func TestAWordSplitterIsNeverOverlooked(t *testing.T) {
	// This one has a tokenizer.json and no vocab.txt.
	source := altered(t, "bert", map[string]any{"tokenizer_class": "BertJapaneseTokenizer"})
	_, err := source.Tokenizer()
	require.ErrorContains(t, err, `"basic"`)

	source = altered(t, "bert", nil)
	require.NoError(t, os.WriteFile(filepath.Join(source.Dir, "tokenizer_config.json"), []byte(`{"word_tokenizer_type": "jumanpp"}`), 0o644))
	_, err = source.Tokenizer()
	require.ErrorContains(t, err, `"jumanpp"`)
}

func TestDefaultEncoder(t *testing.T) {
	english := "The pump tripped and the 5 µm filter was replaced."
	for want, cases := range map[string][][]string{
		pretrained.English: {{english}, {english, "The café is closed."}},
		pretrained.Multilingual: {
			{"ポンプが停止した。"}, {english, english, "バルブ"}, {english, "軸受交換"}, {english, "Насос"},
			{"Die Pumpe ist wegen eines Lagerschadens ausgefallen."},
		},
	} {
		for _, texts := range cases {
			got, _ := pretrained.Default(texts)
			require.Equal(t, want, got, texts)
		}
	}
}
