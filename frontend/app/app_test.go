package app

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"shiwake/frontend/batch/wire"
	"shiwake/frontend/confirmed"
	"shiwake/frontend/report"
	"shiwake/shared/sentence"
)

// fake stands in for the browser, its engines and its sheet. A model is its one label.
type fake struct {
	Platform
	sync.Mutex
	app       *App
	lock      sync.Mutex
	predicted []string
	stored    []int
	running   int
	broken    bool
	gate      chan struct{} // a chunk of a file, or a text to split, passes once this is closed
	download  chan struct{} // so does the published model
}

type fakeEngine struct {
	Engine
	*fake
	label string
}

type fakeSheet struct {
	Sheet
	*fake
}

type noStorage struct{ confirmed.Storage }

func (noStorage) All() map[string]string { return nil }

func (f *fake) with(change func()) {
	f.Lock()
	defer f.Unlock()
	change()
}

func (f *fake) PublishedModel(func(float64)) (Opaque, error) { <-f.download; return "published", nil }
func (f *fake) ReadModel(file File) (Opaque, error)          { return file.Name, nil }
func (f *fake) StartSheet() (Sheet, error)                   { return fakeSheet{fake: f}, nil }
func (f *fake) KeepOffline() bool                            { return true }
func (f *fake) Storage() confirmed.Storage                   { return noStorage{} }
func (f *fake) Cores() int                                   { return 3 }

func (f *fake) StartEngine(model Opaque) (Engine, error) {
	if model == "damaged" {
		return nil, &Failure{Cause: ModelDamaged}
	}
	f.with(func() { f.running++ })
	return fakeEngine{fake: f, label: model.(string)}, nil
}

func (e fakeEngine) Model() *report.Model {
	return &report.Model{Labels: []string{e.label}, Thresholds: []float32{0.5}}
}

func (e fakeEngine) Stop() { e.with(func() { e.running-- }) }

func (e fakeEngine) Classify(texts Opaque) (Opaque, error) { <-e.gate; return texts, nil }

func (e fakeEngine) Predict(units []string) ([][]float32, error) {
	e.Lock()
	defer e.Unlock()
	if e.broken {
		return nil, errors.New("out of memory")
	}
	e.predicted = append(e.predicted, units...)
	return slices.Repeat([][]float32{{1}}, len(units)), nil
}

func (e fakeEngine) Split(text string) ([]sentence.Span, error) {
	<-e.gate
	return sentence.Split(text), nil
}

func (s fakeSheet) Open(File, wire.Layout, *report.Model) (wire.Outline, error) {
	return wire.Outline{Rows: 10, Chunks: 10}, nil
}

func (s fakeSheet) Texts(chunk int) (Opaque, error)        { return chunk, nil }
func (s fakeSheet) List(_, _, _ int) ([]wire.Entry, error) { return nil, nil }
func (s fakeSheet) Stop()                                  {}

func (s fakeSheet) Store(chunk int, _ Opaque) (wire.Tally, error) {
	s.with(func() { s.stored = append(s.stored, chunk) })
	return wire.Tally{}, nil
}

// do acts as an event handler would, and waits until nothing more can happen.
func (f *fake) do(action func()) {
	f.Update(action)
	synctest.Wait()
}

func (f *fake) UpdateProgress(change func()) { f.Update(change) }

func (f *fake) Update(change func()) {
	f.lock.Lock()
	defer f.lock.Unlock()
	change()
}

// whileLoading runs a test from the moment that the published model is asked for.
func whileLoading(t *testing.T, test func(*testing.T, *fake, *App)) {
	synctest.Test(t, func(t *testing.T) {
		f := &fake{gate: make(chan struct{}), download: make(chan struct{})}
		f.app = New(f, f)
		f.do(f.app.Restart)
		test(t, f, f.app)
	})
}

func loaded(t *testing.T, test func(*testing.T, *fake, *App)) {
	whileLoading(t, func(t *testing.T, f *fake, a *App) {
		f.do(func() { close(f.download) })
		test(t, f, a)
	})
}

func TestTextTypedBeforeTheModelArrivesIsLabelled(t *testing.T) {
	whileLoading(t, func(t *testing.T, f *fake, a *App) {
		f.do(func() { a.SetText("一。二。") })
		assert.False(t, a.Settled())
		f.do(func() { close(f.download) })
		assert.True(t, a.Settled())
	})
}

func TestAModelFromDiskOvertakesTheDownload(t *testing.T) {
	whileLoading(t, func(t *testing.T, f *fake, a *App) {
		f.do(func() { a.OpenModel(File{Name: "mine"}) })
		f.do(func() { close(f.download) })
		f.do(func() { a.OpenModel(File{Name: "damaged"}) })
		assert.Equal(t, []string{"mine"}, a.Model.Labels)
		assert.Equal(t, ModelDamaged, a.Notice.Cause)
		assert.Equal(t, standingWorkers, f.running)
	})
}

func TestAKeyCostsOnePrediction(t *testing.T) {
	loaded(t, func(t *testing.T, f *fake, a *App) {
		f.do(func() { a.SetText("一。二。三") })
		assert.ElementsMatch(t, []string{"一。", "二。", "三"}, f.predicted)
		f.do(func() { a.SetText("一。二。三。") })
		assert.Equal(t, []string{"三。"}, f.predicted[3:])
	})
}

func TestAReportThatIsStillToBeReadCannotBeConfirmed(t *testing.T) {
	loaded(t, func(t *testing.T, f *fake, a *App) {
		f.do(func() { a.SetText("一。") })
		assert.True(t, a.CanConfirm())
		f.do(a.ExpectText)
		assert.False(t, a.CanConfirm())
	})
}

func TestALongTextIsSplitByAWorkerAndALaterOneOvertakesIt(t *testing.T) {
	loaded(t, func(t *testing.T, f *fake, a *App) {
		f.do(func() { a.SetText("一。") })
		f.do(func() { a.SetText(strings.Repeat("二", longText) + "。三。") })
		assert.False(t, a.CanConfirm())
		f.do(func() { a.SetText("四。") })
		f.do(func() { close(f.gate) })
		assert.Equal(t, "四。", a.Report.Text)

		f.do(func() { a.SetText(strings.Repeat("二", longText) + "。三。") })
		require.True(t, a.Settled())
		assert.Equal(t, "三。", a.Units()[1].Text)
	})
}

func TestRestartAfterAnEngineStops(t *testing.T) {
	loaded(t, func(t *testing.T, f *fake, a *App) {
		f.broken = true
		f.do(func() { a.SetText("一。二。") })
		require.NotNil(t, a.Outage)
		assert.Zero(t, f.running)
		f.broken = false
		f.do(a.Restart)
		assert.Nil(t, a.Outage)
		assert.True(t, a.Settled())
	})
}

func TestAFileTakesEveryCoreButNotTheEditorAndLosesNothingToACancel(t *testing.T) {
	loaded(t, func(t *testing.T, f *fake, a *App) {
		f.do(func() { a.OpenFile(File{}, wire.Layout{}) })
		assert.Equal(t, 1+f.Cores(), f.running)
		f.do(func() { a.SetText("一。") })
		assert.True(t, a.Settled())

		f.do(a.Cancel)
		assert.Equal(t, standingWorkers, f.running)
		f.do(func() { close(f.gate) })
		assert.False(t, a.Job.Done())
		f.stored = nil
		f.do(a.Resume)
		assert.True(t, a.Job.Done())
		assert.ElementsMatch(t, []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}, f.stored)
		assert.Equal(t, standingWorkers, f.running)
	})
}
