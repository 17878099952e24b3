package app

import "slices"

// The first worker only ever labels the text being edited, so a key press never waits behind a
// file or an explanation. One more always stands by; a file gets one per core.
const (
	standingWorkers = 2
	mostFileWorkers = 8 // each holds a copy of the model
)

type worker struct {
	engine Engine // nil while it starts
	task   *task  // nil while it is idle
}

// task is one request to an engine.
type task struct {
	// run waits for the engine and returns the change to make with its answer.
	run func(Engine) (done func(), err error)
	// abandon puts the work back, to be done by another worker.
	abandon func()
	// refused is told when the engine is sound but will not take this input.
	refused   func(*Failure)
	job       *Job
	oneOfMany bool
}

// dispatch gives every idle worker the most urgent work that it may take.
func (a *App) dispatch() {
	if a.Model == nil || a.Outage != nil {
		return
	}
	a.resizePool()
	idle := 0
	for _, w := range a.workers {
		if w.idle() {
			idle++
		}
	}
	for i, w := range a.workers {
		if !w.idle() {
			continue
		}
		if w.task = a.splitTask(); w.task == nil {
			w.task = a.editorTask(idle)
		}
		if w.task == nil && i > 0 {
			w.task = a.explanationTask()
		}
		if w.task == nil && i > 0 {
			w.task = a.fileTask()
		}
		if w.task != nil {
			go a.perform(w, w.task)
		}
		idle--
	}
}

func (w *worker) idle() bool { return w.engine != nil && w.task == nil }

func (a *App) resizePool() {
	wanted := standingWorkers
	if a.Job != nil && a.Job.Running() {
		wanted = 1 + max(1, min(a.platform.Cores(), mostFileWorkers, a.Job.Chunks))
	}
	a.stopWorkers(func(w *worker) bool { return w.task == nil && slices.Index(a.workers, w) >= wanted })
	for len(a.workers) < wanted {
		w := &worker{}
		a.workers = append(a.workers, w)
		go a.start(w, a.modelFile)
	}
}

func (a *App) start(w *worker, model Opaque) {
	engine, err := a.platform.StartEngine(model)
	a.screen.Update(func() {
		switch wanted := slices.Contains(a.workers, w); {
		case wanted && err != nil:
			a.breakDown(err)
		case wanted:
			w.engine = engine
			a.dispatch()
		case err == nil:
			engine.Stop()
		}
	})
}

func (a *App) perform(w *worker, t *task) {
	done, err := t.run(w.engine)
	update := a.screen.Update
	if t.oneOfMany {
		update = a.screen.UpdateProgress
	}
	update(func() {
		if !slices.Contains(a.workers, w) {
			return
		}
		switch {
		case err == nil:
			done()
		case asFailure(err).Cause == Refused:
			t.refused(asFailure(err))
		default:
			a.breakDown(err)
			return
		}
		w.task = nil
		a.dispatch()
	})
}

func (a *App) breakDown(err error) {
	a.stopWorkers(func(*worker) bool { return true })
	a.Outage = asFailure(err)
}

func (a *App) stopWorkers(which func(*worker) bool) {
	var kept []*worker
	for _, w := range a.workers {
		if !which(w) {
			kept = append(kept, w)
			continue
		}
		if w.task != nil {
			w.task.abandon()
		}
		if w.engine != nil {
			w.engine.Stop()
		}
	}
	a.workers = kept
}
