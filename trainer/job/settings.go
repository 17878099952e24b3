package job

// Settings are the choices that decide a run.
type Settings struct {
	Epochs       int
	BatchSize    int
	LearningRate float64 // the encoder's peak rate
	HeadRate     float64
	Dropout      float64
	Frozen       int     // this many of the lowest layers stay as they are, and with any, the embeddings
	Threshold    float32 // the same for every label; 0 has them chosen on the dev rows
	Seed         uint64
	BFloat16     bool   // for the matrix products
	Students     []int  // the depths, ascending, of shallower models that learn from this one as it learns
	Device       string // auto, cpu or cuda
	// Bare runs the papers' loop: constant rates, batches drawn at random, no clipping, and
	// dropout on attention weights too.
	Bare bool

	Mixing       Mixing
	SelfTraining SelfTraining
	Smoothing    Smoothing
}

// Mixing is TMix.
type Mixing struct {
	Share  float64 // of the steps that mix: 0 is plain training, 0.5 the paper's rnd
	Alpha  float64 // λ ~ Beta(α, α)
	Depths []int   // mixing follows one of these layers; 0 is the embeddings
	Apart  bool    // the paper's sep: labelled rows pair with labelled, unlabelled with unlabelled
}

// SelfTraining is how unlabelled rows are used.
type SelfTraining struct {
	BatchSize   int
	Weight      float64 // of the KL loss at the end of the run
	Temperature float64 // sharpens the guesses
	Gamma       float64 // of the confidence hinge
	HingeWeight float64
}

// Smoothing softens the labelled rows' targets.
type Smoothing struct {
	Kind     SmoothingKind
	Strength float64 // α in y′ = y + α(1 − 2y)s
}

// SmoothingKind names the source of s.
type SmoothingKind string

// The kinds of smoothing.
const (
	NoSmoothing SmoothingKind = "none"
	Uniform     SmoothingKind = "uniform"
	PPMI        SmoothingKind = "ppmi"
	Learned     SmoothingKind = "learned"
)
