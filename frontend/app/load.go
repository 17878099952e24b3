package app

import "strings"

// largestModel is far above any encoder that a browser can run.
const largestModel = 1 << 30

// Restart loads the published model or, once there is a model, starts its engines afresh.
// The text, its corrections and a file's results are kept.
func (a *App) Restart() {
	a.Outage = nil
	if a.Model != nil {
		a.dispatch()
		return
	}
	progress := func(fraction float64) { a.screen.Update(func() { a.Fetched = fraction }) }
	a.load("", func() (Opaque, error) { return a.platform.PublishedModel(progress) }, a.startOver)
}

// OpenModel switches to a model from disk. If that cannot be used, the present one stays.
func (a *App) OpenModel(file File) {
	a.Notice = nil
	if file.Size > largestModel {
		a.Notice = &Failure{TooLarge, file.Name + " > 1 GiB"}
		return
	}
	a.Fetched = 1
	a.load(file.Name, func() (Opaque, error) { return a.platform.ReadModel(file) }, a.startOver)
}

// IsModel tells a dropped model from a dropped file of reports.
func (f File) IsModel() bool { return strings.HasSuffix(strings.ToLower(f.Name), ".safetensors") }

// startOver makes the present model the one that adapting builds on.
func (a *App) startOver() {
	a.StopAdapting()
	a.unadapted = a.modelFile
}

func (a *App) load(name string, fetch func() (Opaque, error), adopted func()) {
	a.loads++
	attempt := a.loads
	a.Loading = true
	go func() {
		var engine Engine
		file, err := fetch()
		if err == nil {
			engine, err = a.platform.StartEngine(file)
		}
		a.screen.Update(func() {
			if attempt != a.loads {
				if err == nil {
					engine.Stop()
				}
				return
			}
			a.Loading = false
			switch {
			case err == nil:
				a.adopt(name, file, engine)
				adopted()
			case name == "":
				a.Outage = asFailure(err)
			default:
				a.Notice = asFailure(err)
				a.Notice.Detail = name + ": " + a.Notice.Detail
				if a.Model == nil {
					a.Restart()
				}
			}
		})
		if name == "" && err == nil {
			kept := a.platform.KeepOffline()
			a.screen.Update(func() { a.Offline = kept })
		}
	}()
}

func (a *App) adopt(name string, file Opaque, engine Engine) {
	a.stopWorkers(func(*worker) bool { return true })
	a.workers = []*worker{{engine: engine}}
	a.Model, a.ModelName, a.modelFile, a.Outage = engine.Model(), name, file, nil
	a.resetEditor(a.Model)
	a.SetText(a.text)
	if a.Job != nil {
		a.Reread(a.Job.Layout)
	}
}
