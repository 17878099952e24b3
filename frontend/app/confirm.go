package app

import (
	"slices"
	"time"

	"shiwake/frontend/confirmed"
	"shiwake/frontend/report"
)

// Settled reports whether there is text and all of it is labelled.
func (a *App) Settled() bool {
	return !a.Outdated && len(a.Units()) > 0 && !slices.ContainsFunc(a.Units(), func(u *report.Unit) bool { return !u.Current })
}

// Lacking returns the first unit that the user left with no label although the model needs one, or -1.
func (a *App) Lacking() int {
	return slices.IndexFunc(a.Units(), func(u *report.Unit) bool {
		return a.Model.NeverEmpty && u.Corrected() && len(u.Labels()) == 0
	})
}

// CanConfirm reports whether Confirm would store anything.
func (a *App) CanConfirm() bool { return !a.IsConfirmed && a.Settled() && a.Lacking() < 0 }

// Confirm stores the report with the labels on show.
func (a *App) Confirm() {
	if !a.CanConfirm() {
		return
	}
	err := confirmed.Save(a.platform.Storage(), a.Report, a.Model.Labels, time.Now().Format(time.DateTime))
	if err != nil {
		a.Notice = &Failure{NotStored, err.Error()}
		return
	}
	a.IsConfirmed, a.Notice = true, nil
	a.ReloadConfirmed()
}

// Erase removes confirmed reports from storage, and ends any adapting to them.
func (a *App) Erase(reports ...confirmed.Report) {
	for _, r := range reports {
		a.platform.Storage().Remove(r.ID)
	}
	a.IsConfirmed = false
	a.StopAdapting()
	a.ReloadConfirmed()
}

// ReloadConfirmed reads storage again, which another tab may have changed.
func (a *App) ReloadConfirmed() { a.Confirmed = confirmed.Load(a.platform.Storage()) }
