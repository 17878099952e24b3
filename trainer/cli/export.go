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
}

func (c *exportSiteCmd) Run(std streams) error {
	page, err := c.site()
	if err != nil {
		return err
	}
	if err := page.Export(c.Dir); err != nil {
		return err
	}
	fmt.Fprintf(std.Err, "Publish the folder %s on a static host, or copy %s alone and double-click it.\nWhoever can open either has the model.\n",
		c.Dir, filepath.Join(c.Dir, site.SingleFile))
	return nil
}

// site loads the model once first, so that a bad file is refused here and not in somebody's browser.
func (f modelFlag) site() (*site.Site, error) {
	if _, err := f.load(); err != nil {
		return nil, err
	}
	model, err := f.bytes()
	if err != nil {
		return nil, err
	}
	return site.New(model)
}
