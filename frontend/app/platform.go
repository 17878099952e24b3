package app

import (
	"errors"

	"shiwake/frontend/batch/wire"
	"shiwake/frontend/confirmed"
	"shiwake/frontend/report"
	"shiwake/shared/adapt/summary"
	"shiwake/shared/sentence"
)

// Platform is what the page needs from the browser. Whatever involves a worker waits for its
// answer, so the App calls it from a goroutine.
type Platform interface {
	// PublishedModel fetches the model that the site came with.
	PublishedModel(progress func(fraction float64)) (Opaque, error)
	// ReadModel copies a model from the user's disk.
	ReadModel(File) (Opaque, error)
	StartEngine(model Opaque) (Engine, error)
	StartSheet() (Sheet, error)
	// StartAdapter tells progress the fraction of the rows that the Adapter has encoded.
	StartAdapter(progress func(fraction float64)) (Adapter, error)
	// FetchCode gets ahead of StartSheet or StartAdapter, which report any failure.
	FetchCode(name string)
	// Download hands the user a model as a file of this name.
	Download(name string, model Opaque)
	// KeepOffline stores the site for later visits and reports whether that worked.
	KeepOffline() bool
	Storage() confirmed.Storage
	Cores() int
}

// The code that is fetched only when it is needed.
const (
	SheetCode = "sheet"
	AdaptCode = "adapt"
)

// Opaque is data that passes between workers. It stays out of the page's own memory, where
// copying and collecting it would hold up typing.
type Opaque any

// File is a file that the user chose or dropped.
type File struct {
	Name    string
	Size    int
	Content Opaque
}

// Engine is a worker with a model loaded. It does one thing at a time.
type Engine interface {
	Model() *report.Model
	// Predict scores each text by itself, for every label.
	Predict(units []string) ([][]float32, error)
	Split(text string) ([]sentence.Span, error)
	Explain(text, label string) ([]Word, error)
	Classify(texts Opaque) (results Opaque, err error)
	Stop()
}

// Word is a stretch of a unit, in code points, and how much it speaks for a label.
type Word struct {
	Text       string
	Start, End int
	Weight     float64
}

// Sheet is a worker that holds one file of many reports, and their results.
type Sheet interface {
	Open(file File, layout wire.Layout, model *report.Model) (wire.Outline, error)
	Texts(chunk int) (Opaque, error)
	Store(chunk int, results Opaque) (wire.Tally, error)
	// List returns count units from the first-th of those that have label.
	List(label, first, count int) ([]wire.Entry, error)
	// Download hands the user the results as a file of this name.
	Download(name, shape, format string) error
	Stop()
}

// Adapter is a worker that refits a model's head.
type Adapter interface {
	// Adapt takes rows as JSON Lines. It returns a model only if the summary says that it is better.
	Adapt(model Opaque, rows string) (Opaque, summary.Summary, error)
	Stop()
}

// Cause is a kind of failure. Each has a message of its own.
type Cause string

// The causes.
const (
	DownloadFailed Cause = "download"
	ModelDamaged   Cause = "damaged"
	ModelTooNew    Cause = "newer"
	NeedsMeCab     Cause = "needs-mecab"
	Unsupported    Cause = "unsupported"
	Unreadable     Cause = "unreadable"
	Stopped        Cause = "stopped"
	Refused        Cause = "refused" // the input cannot be used; Detail says why
	TooLarge       Cause = "large"
	SeveralFiles   Cause = "several"
	NotCopied      Cause = "clipboard"
	NotStored      Cause = "storage"
)

// Failure is an error that the user is told of.
type Failure struct {
	Cause  Cause
	Detail string
}

func (f *Failure) Error() string { return string(f.Cause) + ": " + f.Detail }

func asFailure(err error) *Failure {
	if failure, ok := errors.AsType[*Failure](err); ok {
		return failure
	}
	return &Failure{Stopped, err.Error()}
}
