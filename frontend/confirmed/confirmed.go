// Package confirmed keeps the reports that the user confirmed, as rows that `trainer train` reads.
package confirmed

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"

	"shiwake/frontend/report"
)

// Storage is a lasting map. Each report has a key of its own, so two tabs never overwrite each other.
type Storage interface {
	All() map[string]string
	Set(key, value string) error
	Remove(key string)
}

// Report is one confirmed report. In storage it is a line of JSON with these fields, then its rows.
type Report struct {
	Labels  []string `json:"labels"`  // all that could be chosen, sorted
	Time    string   `json:"time"`    // when it was confirmed, as "2006-01-02 15:04:05" in local time
	Opening string   `json:"opening"` // its first words
	ID      string   `json:"-"`
	Rows    string   `json:"-"` // JSON Lines
}

type row struct {
	Text   string   `json:"text"`
	Labels []string `json:"labels"`
	Doc    string   `json:"doc"`
}

// Units returns the number of rows.
func (r Report) Units() int { return strings.Count(r.Rows, "\n") }

// Set is the reports confirmed under one list of labels. Rows of different lists would teach a
// model that each other's labels never apply, so they are never downloaded together.
type Set struct {
	Labels  []string
	Reports []Report // the newest first
}

// TrainingFile returns the set as JSON Lines, the oldest report first.
func (s Set) TrainingFile() string {
	var file strings.Builder
	for _, r := range slices.Backward(s.Reports) {
		file.WriteString(r.Rows)
	}
	return file.String()
}

const openingLength = 80

// Save stores r, in place of an earlier confirmation of the same sentences.
func Save(storage Storage, r *report.Report, labels []string, time string) error {
	sorted := slices.Sorted(slices.Values(labels))
	digest := fnv.New64a()
	fmt.Fprintf(digest, "%q", sorted)
	for _, unit := range r.Units {
		fmt.Fprintf(digest, "%s\x00", unit.Text)
	}
	id := fmt.Sprintf("report-%016x", digest.Sum64())

	lines := []any{Report{Labels: sorted, Time: time, Opening: report.Shorten(strings.TrimSpace(r.Text), openingLength)}}
	for _, unit := range r.Units {
		names := []string{} // [] says that no label applies; null would not
		for _, label := range unit.Labels() {
			names = append(names, labels[label])
		}
		lines = append(lines, row{unit.Text, names, id})
	}
	var value strings.Builder
	encoder := json.NewEncoder(&value)
	encoder.SetEscapeHTML(false)
	for _, line := range lines {
		if err := encoder.Encode(line); err != nil {
			return err
		}
	}
	return storage.Set(id, value.String())
}

// Load returns all that is stored, the set with the newest report first.
func Load(storage Storage) []Set {
	var all []Report
	for id, value := range storage.All() {
		first, rows, _ := strings.Cut(value, "\n")
		entry := Report{ID: id, Rows: rows}
		// A first line that does not parse leaves the report nameless, but still there to be erased.
		_ = json.Unmarshal([]byte(first), &entry)
		all = append(all, entry)
	}
	slices.SortFunc(all, func(a, b Report) int { return cmp.Or(cmp.Compare(b.Time, a.Time), cmp.Compare(a.ID, b.ID)) })

	var sets []Set
	for _, entry := range all {
		at := slices.IndexFunc(sets, func(s Set) bool { return slices.Equal(s.Labels, entry.Labels) })
		if at < 0 {
			at, sets = len(sets), append(sets, Set{Labels: entry.Labels})
		}
		sets[at].Reports = append(sets[at].Reports, entry)
	}
	return sets
}
