package app

import (
	"slices"

	"shiwake/frontend/confirmed"
	"shiwake/shared/adapt/summary"
)

// AdaptedName is the file name of a model that the page adapted.
const AdaptedName = "adapted.safetensors"

// Adaptation is an attempt to refit the model to one set of confirmed reports.
type Adaptation struct {
	Reports int
	Running bool
	Encoded float64 // the fraction of the rows that the model has read; the fitting follows
	Failure *Failure
	summary.Summary
	InUse bool

	labels  []string // of the set
	adapter Adapter
	model   Opaque
}

// ExpectAdapting fetches the code for it, which most visits never need.
func (a *App) ExpectAdapting() { go a.platform.FetchCode(AdaptCode) }

// AdaptationOf returns the attempt on a set, or nil.
func (a *App) AdaptationOf(set confirmed.Set) *Adaptation {
	if a.adaptation == nil || !slices.Equal(a.adaptation.labels, set.Labels) {
		return nil
	}
	return a.adaptation
}

// CanAdapt reports whether Adapt would start.
func (a *App) CanAdapt(set confirmed.Set) bool {
	return a.Model != nil && len(set.Reports) >= summary.FewestReports
}

// Adapt starts an attempt in place of any other. It builds on the model as it was loaded, since one
// that was adapted here has learned these reports and could not be judged on them.
func (a *App) Adapt(set confirmed.Set) {
	if !a.CanAdapt(set) {
		return
	}
	a.StopAdapting()
	attempt, model := &Adaptation{Reports: len(set.Reports), Running: true, labels: set.Labels}, a.unadapted
	a.adaptation = attempt
	go func() {
		var told summary.Summary
		var adapted Opaque
		adapter, err := a.platform.StartAdapter(func(fraction float64) {
			a.screen.UpdateProgress(func() { attempt.Encoded = max(attempt.Encoded, fraction) })
		})
		if err == nil {
			a.screen.Update(func() {
				if attempt.adapter = adapter; a.adaptation != attempt {
					adapter.Stop()
				}
			})
			adapted, told, err = adapter.Adapt(model, set.TrainingFile())
			adapter.Stop()
		}
		a.screen.Update(func() {
			if attempt.Running, attempt.Summary, attempt.model = false, told, adapted; err != nil {
				attempt.Failure = asFailure(err)
			}
		})
	}()
}

// StopAdapting ends the attempt at once, or forgets its outcome.
func (a *App) StopAdapting() {
	if a.adaptation != nil && a.adaptation.adapter != nil {
		a.adaptation.adapter.Stop()
	}
	a.adaptation = nil
}

// DownloadAdapted saves the adapted model beside the user's other downloads.
func (a *App) DownloadAdapted() {
	if attempt := a.adaptation; attempt != nil && attempt.Better {
		a.platform.Download(AdaptedName, attempt.model)
	}
}

// UseAdapted switches to the adapted model.
func (a *App) UseAdapted() {
	if attempt := a.adaptation; attempt != nil && attempt.Better && !attempt.InUse {
		a.Notice, a.Fetched = nil, 1
		a.load(AdaptedName, func() (Opaque, error) { return attempt.model, nil }, func() { attempt.InUse = true })
	}
}
