package app

import "shiwake/frontend/report"

// PageSize is how many units a list shows at once; rendering takes time for each.
const PageSize = 40

// LongestText is the most bytes that the editor labels. A file can hold more.
const LongestText = 4 << 20

// One request holds few enough sentences that the next key press does not wait long for it.
const (
	batchUnits = 16
	batchBytes = 2048
)

// longText is the most bytes that the page splits itself. More would hold up the keys, so a worker does it.
const longText = 32 << 10

// manyUnits is more than any one report has.
const manyUnits = 250

// Editor is the state of the text being edited.
type Editor struct {
	Report      *report.Report // nil until a model has loaded
	TooLong     bool
	Outdated    bool // the text area holds a newer text, which is still to be read
	Selected    int  // a unit's index, or -1
	Page        int
	Explanation *Explanation // of the selected unit, if any
	IsConfirmed bool         // what is shown is what was last confirmed

	text    string
	unsplit *splitting
	claimed map[*report.Unit]bool // with a worker, or refused by one
}

// splitting is a long text whose sentences are still to be found.
type splitting struct{ claimed bool }

func (e *Editor) resetEditor(model *report.Model) {
	*e = Editor{text: e.text, Selected: -1, claimed: map[*report.Unit]bool{}}
	if model != nil {
		e.Report = report.New(model)
	}
}

// Units returns the units of the text.
func (e *Editor) Units() []*report.Unit {
	if e.Report == nil {
		return nil
	}
	return e.Report.Units
}

// Unit returns the selected unit, or nil.
func (e *Editor) Unit() *report.Unit {
	if e.Selected < 0 {
		return nil
	}
	return e.Report.Units[e.Selected]
}

// ExpectText says that the text has changed and that SetText will follow.
func (a *App) ExpectText() { a.Outdated, a.IsConfirmed, a.unsplit = true, false, nil }

// SetText takes the text area's new content.
func (a *App) SetText(text string) {
	a.text, a.TooLong, a.Outdated, a.unsplit = text, len(text) > LongestText, false, nil
	if a.Report == nil {
		return
	}
	if a.TooLong {
		text = ""
	}
	if len(text) > longText && !a.Model.WholeText {
		a.Outdated, a.IsConfirmed, a.unsplit = true, false, &splitting{}
	} else {
		a.Report.SetText(text)
		a.textChanged()
	}
	a.dispatch()
}

func (a *App) splitTask() *task {
	wanted, text := a.unsplit, a.text
	if wanted == nil || wanted.claimed {
		return nil
	}
	wanted.claimed = true
	return &task{
		abandon: func() { wanted.claimed = false },
		refused: func(f *Failure) { a.Notice = f },
		run: func(engine Engine) (func(), error) {
			spans, err := engine.Split(text)
			return func() {
				if a.unsplit == wanted {
					a.Outdated, a.unsplit = false, nil
					a.Report.SetUnits(text, spans)
					a.textChanged()
				}
			}, err
		},
	}
}

func (a *App) textChanged() {
	a.Selected, a.Explanation, a.IsConfirmed = -1, nil, false
	if a.Model.WholeText && len(a.Units()) > 0 {
		a.Selected = 0
	}
	a.Page = min(a.Page, max(0, len(a.Units())-1)/PageSize)
}

// Select picks a unit, or none for -1, turns to its page and explains its best label.
func (a *App) Select(index int) {
	if a.Model == nil || a.Model.WholeText || index == a.Selected || index >= len(a.Units()) {
		return
	}
	a.Selected, a.Explanation = index, nil
	if index >= 0 {
		a.Page = index / PageSize
		a.explainBest()
	}
}

// Correct applies change to a unit's labels.
func (a *App) Correct(unit *report.Unit, change func(*report.Unit)) {
	if unit != nil && unit.Scored() {
		change(unit)
		a.IsConfirmed = false
	}
}

// editorTask takes this worker's share of the unlabelled units, starting with the page on show.
func (a *App) editorTask(idleWorkers int) *task {
	all := a.Units()
	var units []*report.Unit
	for i := 0; i < len(all) && len(units) < batchUnits*idleWorkers; i++ {
		if unit := all[(a.Page*PageSize+i)%len(all)]; !unit.Current && !a.claimed[unit] {
			units = append(units, unit)
		}
	}
	if len(units) == 0 {
		return nil
	}
	var texts []string
	for size := 0; len(texts)*idleWorkers < len(units) && size < batchBytes; {
		unit := units[len(texts)]
		texts, size = append(texts, unit.Text), size+len(unit.Text)
		a.claimed[unit] = true
	}
	units = units[:len(texts)]
	release := func() {
		for _, unit := range units {
			delete(a.claimed, unit)
		}
	}
	t := &task{abandon: release, refused: func(f *Failure) { a.Notice = f }}
	a.predicting.Add(1)
	t.run = func(engine Engine) (func(), error) {
		scores, err := engine.Predict(texts)
		// A frame for a part of the answer would only hold up the rest.
		t.oneOfMany = a.predicting.Add(-1) > 0 || len(all) > manyUnits
		return func() {
			release()
			for i, unit := range units {
				unit.Predict(scores[i])
			}
			a.Report.Place()
			if a.Explanation == nil && !a.Model.WholeText {
				a.explainBest()
			}
		}, err
	}
	return t
}
