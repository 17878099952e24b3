package cli

import (
	"fmt"
	"path/filepath"

	"shiwake/trainer/site"
)

type exportCmd struct {
	Site   exportSiteCmd   `cmd:"" help:"Write the page as a folder for any static host, and as one HTML file."`
	Worker exportWorkerCmd `cmd:"" help:"Write the HTTP API as a project for Cloudflare Workers."`
}

type exportSiteCmd struct {
	Dir string `arg:"" help:"The folder to write. An earlier export there is replaced."`
	modelFlag
	Public bool `help:"Changes nothing here: a site is open to whoever can reach it."`
}

func (c *exportSiteCmd) Run(std streams) error {
	page, err := c.site()
	if err != nil {
		return err
	}
	if err := page.Export(c.Dir); err != nil {
		return err
	}
	fmt.Fprintf(std.Err, `Copy %s alone and double-click it, or publish the folder %s on a static host.
The folder works without %s, so leave that out where a host limits the size of a file.
Whoever can open either has the model.
`, filepath.Join(c.Dir, site.SingleFile), c.Dir, site.SingleFile)
	return nil
}

func (f modelFlag) site() (*site.Site, error) {
	model, err := f.checkedBytes()
	if err != nil {
		return nil, err
	}
	return site.New(model)
}

// checkedBytes loads the model once first, so that a bad file is refused here and not after it is published.
func (f modelFlag) checkedBytes() ([]byte, error) {
	if _, err := f.load(); err != nil {
		return nil, err
	}
	return f.bytes()
}
