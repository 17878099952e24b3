package app

import (
	"fmt"
	"path"
	"strings"

	"shiwake/frontend/batch/wire"
	"shiwake/frontend/report"
)

// largestFile is the most bytes of a file of reports.
const largestFile = 200 << 20

// Job is a file of many reports on its way through the engines, a chunk of rows at a time.
type Job struct {
	File File
	wire.Outline
	wire.Tally
	Reading   bool
	Cancelled bool
	Saving    bool
	Failure   *Failure

	Filter  int // a label, report.NoLabel or report.AnyLabel
	Page    int
	Entries []wire.Entry

	sheet    Sheet
	todo     []int // chunks that no worker has
	stored   int
	listings int // counts requests for Entries, so that an overtaken one can tell
}

// Done reports whether every row has its result.
func (j *Job) Done() bool { return j.usable() && j.stored == j.Chunks }

// Running reports whether rows are being labelled.
func (j *Job) Running() bool { return j.usable() && !j.Cancelled && j.stored < j.Chunks }

func (j *Job) usable() bool { return !j.Reading && j.Failure == nil && !j.Unclear }

// Matching returns how many units pass the filter.
func (j *Job) Matching() int {
	switch {
	case j.Filter == report.AnyLabel:
		return j.Units
	case j.Filter < 0:
		return j.Unlabelled
	}
	return j.Labelled[j.Filter]
}

// ExpectFile fetches the spreadsheet code, which most visits never need.
func (a *App) ExpectFile() { go a.platform.FetchCode(SheetCode) }

// OpenFile starts on a file, in place of any other. Without a model it waits for one.
func (a *App) OpenFile(file File, layout wire.Layout) {
	a.CloseFile()
	a.Notice = nil
	if file.Size > largestFile {
		a.Notice = &Failure{TooLarge, fmt.Sprintf("%s > %d MiB", file.Name, largestFile>>20)}
		return
	}
	job := &Job{File: file, Outline: wire.Outline{Layout: layout}, Reading: true, Filter: report.AnyLabel}
	a.Job = job
	if a.Model != nil {
		go a.read(job, layout, a.Model)
	}
}

func (a *App) read(job *Job, layout wire.Layout, model *report.Model) {
	sheet, err := a.platform.StartSheet()
	var outline wire.Outline
	if err == nil {
		a.screen.Update(func() {
			if job.sheet = sheet; a.Job != job {
				sheet.Stop()
			}
		})
		outline, err = sheet.Open(job.File, layout, model)
	}
	a.screen.Update(func() {
		job.Reading = false
		if err != nil {
			job.Failure = asFailure(err)
			return
		}
		keepChoices(&outline, job.Outline)
		job.Outline = outline
		for chunk := range outline.Chunks {
			job.todo = append(job.todo, chunk)
		}
		a.dispatch()
	})
}

// Reread starts the file again with another layout.
func (a *App) Reread(layout wire.Layout) {
	old := a.Job
	a.OpenFile(old.File, layout)
	keepChoices(&a.Job.Outline, old.Outline)
}

// keepChoices lets a choice be changed later: the Sheet lists some only while they are open.
func keepChoices(o *wire.Outline, earlier wire.Outline) {
	if o.Sheets == nil {
		o.Sheets = earlier.Sheets
	}
	if o.Columns == nil && o.Sheet == earlier.Sheet {
		o.Columns = earlier.Columns
	}
	if o.Docs == nil && o.Sheet == earlier.Sheet {
		o.Docs = earlier.Docs
	}
}

// CloseFile forgets the file and its results.
func (a *App) CloseFile() {
	job := a.Job
	if job == nil {
		return
	}
	a.Cancel()
	if job.sheet != nil {
		job.sheet.Stop()
	}
	a.Job = nil
}

// Cancel stops work on the file at once. Resume carries on from there.
func (a *App) Cancel() {
	a.Job.Cancelled = true
	a.stopWorkers(func(w *worker) bool { return w.task != nil && w.task.job == a.Job })
	a.dispatch()
}

// Resume undoes Cancel.
func (a *App) Resume() {
	a.Job.Cancelled = false
	a.dispatch()
}

func (a *App) fileTask() *task {
	job := a.Job
	if job == nil || !job.Running() || len(job.todo) == 0 {
		return nil
	}
	chunk := job.todo[0]
	job.todo = job.todo[1:]
	giveUp := func(f *Failure) { job.Failure = f }
	return &task{
		job:       job,
		oneOfMany: true,
		abandon:   func() { job.todo = append([]int{chunk}, job.todo...) },
		refused:   giveUp,
		run: func(engine Engine) (func(), error) {
			texts, err := job.sheet.Texts(chunk)
			if err != nil {
				return func() { giveUp(asFailure(err)) }, nil
			}
			results, err := engine.Classify(texts)
			if err != nil {
				return nil, err
			}
			tally, err := job.sheet.Store(chunk, results)
			if err != nil {
				return func() { giveUp(asFailure(err)) }, nil
			}
			return func() { a.count(job, tally) }, nil
		},
	}
}

func (a *App) count(job *Job, tally wire.Tally) {
	job.stored++
	if tally.RowsDone >= job.RowsDone {
		job.Tally = tally
	}
	// Chunks come back out of order, so the first few and the last can change what is on show.
	if len(job.Entries) < PageSize || job.stored <= 2*mostFileWorkers || job.Done() {
		a.List(job.Filter, job.Page)
	}
}

// List shows one page of the units that have a label.
func (a *App) List(filter, page int) {
	job := a.Job
	job.Filter, job.Page = filter, page
	job.listings++
	request := job.listings
	go func() {
		entries, err := job.sheet.List(filter, page*PageSize, PageSize)
		a.screen.Update(func() {
			if err != nil {
				job.Failure = asFailure(err)
			} else if request == job.listings {
				job.Entries = entries
			}
		})
	}()
}

// Download saves the results beside the user's other downloads, named after the file.
func (a *App) Download(shape, format string) {
	job := a.Job
	if !job.Done() || job.Saving {
		return
	}
	job.Saving, a.Notice = true, nil
	name := strings.TrimSuffix(job.File.Name, path.Ext(job.File.Name)) + "-" + shape + "s." + format
	go func() {
		err := job.sheet.Download(name, shape, format)
		a.screen.Update(func() {
			if job.Saving = false; err != nil && a.Job == job {
				a.Notice = asFailure(err)
			}
		})
	}()
}
