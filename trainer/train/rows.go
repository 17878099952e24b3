package train

import (
	"fmt"
	"io"
	"slices"

	"shiwake/shared/labelled"
	"shiwake/shared/modelfile"
	"shiwake/shared/table"
	"shiwake/trainer/dataset"
)

// Inputs name a run's files. Dev and Unlabelled may be empty.
type Inputs struct {
	Data, Dev, Unlabelled string
	ReadyMade             []byte // a model file to start from, if it suits the rows
	Columns               table.Columns
}

// Data is rows with the name of their file.
type Data struct {
	Name string
	Rows []table.Row
}

// readRows sets the plan's rows, labels and unit. Without a dev file it sets some rows aside.
func (p *Plan) readRows(in Inputs, o Options, log io.Writer) error {
	rows, err := dataset.Read(in.Data, in.Columns, log)
	if err != nil {
		return err
	}
	p.labels, p.unit = labelled.LabelsOf(rows), modelfile.Unit(o.Unit)
	if len(p.labels.Names) == 0 {
		return fmt.Errorf("%s: no row has a label", in.Data)
	}
	if o.Unit == "auto" {
		p.unit = labelled.Unit(rows)
	}
	p.Job.Labels, p.Job.NeverEmpty = len(p.labels.Names), labelled.AllLabelled(rows)

	p.train, p.Dev, p.unlabelled = Data{in.Data, rows}, Data{Name: in.Dev}, Data{Name: in.Unlabelled}
	if in.Dev != "" {
		p.Dev.Rows, err = dataset.Read(in.Dev, in.Columns, log)
	} else if p.train.Rows, p.Dev.Rows, err = dataset.Split(rows, o.Seed); err != nil {
		err = fmt.Errorf("%s: %w", in.Data, err)
	} else {
		p.Dev.Name, p.devSetAside = in.Data, true
	}
	if err == nil && in.Unlabelled != "" {
		p.unlabelled.Rows, err = dataset.ReadUnlabelled(in.Unlabelled, table.Columns{Text: in.Columns.Text}, p.unit, log)
	}
	if err != nil {
		return err
	}
	if err := p.protectDev(log); err != nil {
		return err
	}
	fmt.Fprintf(log, "Rows: %d to train on, %d dev; labels: %d; unit: %s\n", len(p.train.Rows), len(p.Dev.Rows), p.Job.Labels, p.unit)
	return nil
}

// protectDev makes sure that the dev rows can judge the model, which must not have learned them.
func (p *Plan) protectDev(log io.Writer) error {
	if !slices.ContainsFunc(p.Dev.Rows, func(row table.Row) bool { return p.labels.Numbers(row.Labels) != nil }) {
		return fmt.Errorf("%s: no dev row has a label of the training rows, so no checkpoint could be chosen. Add labelled rows, or name others with --dev", p.Dev.Name)
	}
	for _, data := range []*Data{&p.train, &p.unlabelled} {
		kept := dataset.Without(data.Rows, p.Dev.Rows)
		if left := len(data.Rows) - len(kept); left > 0 && len(kept) == 0 {
			return fmt.Errorf("%s: every text is also among the dev rows. Give --dev other rows, or leave it out", data.Name)
		} else if left > 0 {
			fmt.Fprintf(log, "%s: %d rows are left out, since their text is among the dev rows\n", data.Name, left)
		}
		data.Rows = kept
	}
	return nil
}
