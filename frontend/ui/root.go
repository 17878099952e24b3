package ui

import (
	"cmp"
	"strconv"

	"shiwake/frontend/app"
)

// Root is the frame of the page. vugu matches elements by position, and the text lives only in the
// text area, so nothing that comes and goes may stand before that or any element around it.
type Root struct{ *View }

func (c *Root) show(t tab) {
	if c.tab = t; t == filesTab {
		c.ExpectFile()
	} else if t == confirmedTab {
		c.ExpectAdapting()
	}
}

func (c *Root) otherTag() string {
	if c.japanese {
		return "en"
	}
	return "ja"
}

func (c *Root) switchLanguage() {
	c.document.SetLanguage(c.otherTag())
	c.japanese = !c.japanese
}

func (c *Root) restart() {
	c.Restart()
	c.focusTab()
}

func (c *Root) dismissNotice() {
	c.Notice = nil
	c.focusTab()
}

func (v *View) focusTab() { v.focus("tab-" + strconv.Itoa(int(v.tab))) }

func (c *Root) confirmedCount() int {
	count := 0
	for _, set := range c.Confirmed {
		count += len(set.Reports)
	}
	return count
}

func (c *Root) modelSummary() string {
	return cmp.Or(c.ModelName, c.say(siteModel)) + " · " + c.count(labelCount, len(c.Model.Labels))
}

// Banner tells of a failure and offers one thing to do about it.
type Banner struct {
	*View
	ID      string
	Failure *app.Failure
	Action  phrase
	Act     func()
}

// Pager steps through a long list.
type Pager struct {
	*View
	At, Total int // the page, and the number of items
	Turn      func(page int)
}

func (c *Pager) last() int { return (c.Total - 1) / app.PageSize }

func (c *Pager) step(by int) { c.Turn(min(max(c.At+by, 0), c.last())) }

func (c *Pager) position() string {
	return c.say(pageRange, c.At*app.PageSize+1, min((c.At+1)*app.PageSize, c.Total), c.Total)
}
