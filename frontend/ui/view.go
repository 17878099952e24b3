// Package ui is the page's vugu components. Each *.vugu file is the markup of one, and the Go file
// of the same name works out what it shows. `make page` regenerates 0_components_gen.go.
package ui

import (
	"github.com/vugu/vugu"

	"shiwake/frontend/app"
	"shiwake/frontend/batch/wire"
)

// Document is what the components need from the browser beyond vugu.
type Document interface {
	Language() string
	SetLanguage(tag string)
	ReplaceText(text string)
	Focus(id string)
	Reveal(id, frame string)
	Pick(id string)
	Ask(question string) bool
	Copy(text string) bool // waits
	Save(name, text string)
}

// The ids of the file inputs in index.html.
const (
	ReportsPicker = "reports-picker"
	ModelPicker   = "model-picker"
)

type tab int

const (
	reportTab tab = iota
	filesTab
	confirmedTab
)

// View is the App and the state that only concerns how it is shown. Every component embeds it.
type View struct {
	*app.App
	Dragging bool

	document Document
	update   func(func())
	root     *Root
	effects  []func()
	japanese bool
	tab      tab
	gathered bool   // the report is shown by label
	copied   string // what the clipboard was last given
	search   string // narrows a long list of labels
}

// NewView returns the view of a. update is that of a's Screen.
func NewView(a *app.App, document Document, update func(func())) *View {
	v := &View{App: a, document: document, update: update, japanese: document.Language() == "ja"}
	v.root = &Root{v}
	return v
}

// Frame builds the tree to render, and returns what has to be done once it is in the DOM.
func (v *View) Frame(builder *vugu.BuildEnv) (*vugu.BuildResults, []func()) {
	tree := builder.RunBuild(v.root)
	mend(tree, tree.Out.Out[0])
	effects := v.effects
	v.effects = nil
	return tree, effects
}

func (v *View) afterRender(effect func()) { v.effects = append(v.effects, effect) }

// focus moves the focus after the next render, for when the control that has it goes away.
func (v *View) focus(id string) { v.afterRender(func() { v.document.Focus(id) }) }

// Receive takes what was dropped or picked: a model, or a file of reports.
func (v *View) Receive(files []app.File) {
	switch {
	case len(files) > 1:
		v.Notice = &app.Failure{Cause: app.SeveralFiles}
	case len(files) == 0:
	case files[0].IsModel():
		v.OpenModel(files[0])
	default:
		v.tab = filesTab
		v.OpenFile(files[0], wire.Layout{})
		v.focus("file-name")
	}
}

// ConfirmByKey confirms the report if it is on show.
func (v *View) ConfirmByKey() {
	if v.tab == reportTab {
		v.Confirm()
	}
}
