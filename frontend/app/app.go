// Package app is the page's state and all that changes it. It knows neither the DOM nor JavaScript.
//
// Its methods are called with the page's lock held and never wait. Slow work runs in goroutines,
// which come back through the Screen.
package app

import (
	"sync/atomic"

	"shiwake/frontend/confirmed"
	"shiwake/frontend/report"
)

// Screen runs a change under the page's lock, and shows its outcome.
type Screen interface {
	Update(change func())
	// UpdateProgress is for the many steps of long work, which share a frame now and then.
	UpdateProgress(change func())
}

// App is the whole state of the page.
type App struct {
	Model     *report.Model // nil until one has loaded
	ModelName string        // of a model from disk; empty for the published one
	Loading   bool
	Fetched   float64  // the fraction of the download that is done
	Offline   bool     // later visits need no network
	Outage    *Failure // why nothing is being labelled; Restart may cure it
	Notice    *Failure // why the user's last action did nothing

	Editor
	Job       *Job // the file being labelled, if any
	Confirmed []confirmed.Set

	platform   Platform
	screen     Screen
	modelFile  Opaque
	unadapted  Opaque // the last model that was loaded, and not adapted here
	adaptation *Adaptation
	loads      int // counts attempts to load, so that an overtaken one can tell
	workers    []*worker
	predicting atomic.Int32 // requests for the editor that have no answer yet
}

// New returns an App that has not begun to load.
func New(platform Platform, screen Screen) *App {
	a := &App{platform: platform, screen: screen}
	a.resetEditor(nil)
	a.ReloadConfirmed()
	return a
}
