package ui

import (
	"strings"

	"shiwake/frontend/app"
	"shiwake/frontend/confirmed"
	"shiwake/frontend/report"
)

// ConfirmedPane lists the confirmed reports, to download or erase.
type ConfirmedPane struct {
	*View
	set, page int // the one set that is not on its first page
}

func (c *ConfirmedPane) at(set int) int {
	if set != c.set {
		return 0
	}
	return min(c.page, (len(c.Confirmed[set].Reports)-1)/app.PageSize)
}

func (c *ConfirmedPane) pageOf(set int) []confirmed.Report {
	rest := c.Confirmed[set].Reports[c.at(set)*app.PageSize:]
	return rest[:min(len(rest), app.PageSize)]
}

func (c *ConfirmedPane) heading(set confirmed.Set) string {
	rows := 0
	for _, r := range set.Reports {
		rows += r.Units()
	}
	return c.count(reportCount, len(set.Reports)) + " · " + c.count(rowCount, rows)
}

func (c *ConfirmedPane) labelsOf(set confirmed.Set) string {
	return report.Shorten(strings.Join(set.Labels, " / "), 80)
}

func (c *ConfirmedPane) eraseAsked(reports ...confirmed.Report) {
	if c.document.Ask(c.say(eraseQuestion, c.count(reportCount, len(reports)))) {
		c.Erase(reports...)
		c.focusTab()
	}
}
