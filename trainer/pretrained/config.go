package pretrained

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"shiwake/shared/modelfile"
)

// maxWindow bounds the cost of attention; longer text is read in several windows.
const maxWindow = 512

// hubConfig is config.json as transformers 4 and 5 write it.
type hubConfig struct {
	ModelType    string `json:"model_type"`
	Tokenizer    string `json:"tokenizer_class"`
	Width        int    `json:"hidden_size"`
	Layers       int    `json:"num_hidden_layers"`
	Heads        int    `json:"num_attention_heads"`
	Intermediate int    `json:"intermediate_size"`
	Positions    int    `json:"max_position_embeddings"`

	Activation   string  `json:"hidden_act"`
	Epsilon      float32 `json:"layer_norm_eps"`
	PositionKind string  `json:"position_embedding_type"`
	PadToken     int     `json:"pad_token_id"`

	ModernActivation string   `json:"hidden_activation"`
	ModernEpsilon    float32  `json:"norm_eps"`
	LocalSpan        int      `json:"local_attention"`
	GlobalEvery      int      `json:"global_attn_every_n_layers"`
	LayerTypes       []string `json:"layer_types"`
	GlobalTheta      float32  `json:"global_rope_theta"`
	LocalTheta       float32  `json:"local_rope_theta"`
	Rope             struct {
		Global hubRope `json:"full_attention"`
		Local  hubRope `json:"sliding_attention"`
	} `json:"rope_parameters"`
}

type hubRope struct {
	Kind  string  `json:"rope_type"`
	Theta float32 `json:"rope_theta"`
}

func readConfig(dir string) (hubConfig, error) {
	// These are transformers' defaults for keys that older files lack.
	c := hubConfig{Epsilon: 1e-12, ModernEpsilon: 1e-5, PadToken: 1, LocalSpan: 128, GlobalEvery: 3, GlobalTheta: 160_000}
	data, err := os.ReadFile(filepath.Join(dir, configFile))
	if err != nil {
		return c, err
	}
	if err := json.Unmarshal(data, &c); err != nil {
		return c, fmt.Errorf("%s: %w", configFile, err)
	}
	return c, nil
}

// firstPosition is the row of the position table that a text's first token uses.
func (c hubConfig) firstPosition() int {
	if c.ModelType == "xlm-roberta" || c.ModelType == "roberta" || c.ModelType == "camembert" {
		return c.PadToken + 1
	}
	return 0
}

func (c hubConfig) translate() (modelfile.Config, error) {
	config := modelfile.Config{
		Family: modelfile.BERT, Width: c.Width, Heads: c.Heads, Intermediate: c.Intermediate,
		Window: min(c.Positions-c.firstPosition(), maxWindow), NormEpsilon: c.Epsilon,
	}
	switch c.ModelType {
	case "bert", "xlm-roberta", "roberta", "camembert":
		if kind := cmp.Or(c.PositionKind, "absolute"); kind != "absolute" {
			return config, fmt.Errorf("its %q positions are not supported", kind)
		}
	case "modernbert":
		config.Family, config.NormEpsilon = modelfile.ModernBERT, c.ModernEpsilon
		for _, rope := range []hubRope{c.Rope.Global, c.Rope.Local} {
			if kind := cmp.Or(rope.Kind, "default"); kind != "default" {
				return config, fmt.Errorf("its %q rotary embedding is not supported", kind)
			}
		}
	default:
		return config, fmt.Errorf("its architecture is %q. Choose a BERT, XLM-R or ModernBERT encoder", c.ModelType)
	}
	if activation := cmp.Or(c.ModernActivation, c.Activation, "gelu"); activation != "gelu" {
		return config, fmt.Errorf("its %q activation is not supported", activation)
	}
	if min(c.Width, c.Layers, c.Heads, c.Intermediate, c.GlobalEvery, config.Window-2) < 1 || c.Width%c.Heads != 0 {
		return config, fmt.Errorf("%s gives impossible sizes", configFile)
	}
	config.Attention = make([]modelfile.Attention, c.Layers)
	if config.Family == modelfile.ModernBERT {
		for layer := range config.Attention {
			config.Attention[layer] = c.modernAttention(layer)
		}
	}
	return config, nil
}

func (c hubConfig) modernAttention(layer int) modelfile.Attention {
	global := layer%c.GlobalEvery == 0
	if layer < len(c.LayerTypes) {
		global = c.LayerTypes[layer] == "full_attention"
	}
	if global {
		return modelfile.Attention{RopeTheta: cmp.Or(c.Rope.Global.Theta, c.GlobalTheta)}
	}
	return modelfile.Attention{Reach: c.LocalSpan / 2, RopeTheta: cmp.Or(c.Rope.Local.Theta, c.LocalTheta, c.GlobalTheta)}
}
