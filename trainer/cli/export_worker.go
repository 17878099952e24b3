package cli

import (
	"fmt"

	"shiwake/shared/api"
	"shiwake/trainer/worker"
)

type exportWorkerCmd struct {
	Dir string `arg:"" help:"The folder to write. In an earlier export, the code and the model are replaced."`
	modelFlag
	Public bool `help:"Answer everybody, for as long as the secret SHIWAKE_API_KEY is not set."`
	originFlag
}

func (c *exportWorkerCmd) Run(std streams) error {
	origins, err := c.origins()
	if err != nil {
		return err
	}
	model, err := c.checkedBytes()
	if err != nil {
		return err
	}
	if err := worker.Export(c.Dir, model, worker.Options{Public: c.Public, Origins: origins}); err != nil {
		return err
	}
	fmt.Fprintf(std.Err, `Wrote the worker. Its README.md says how to try it on this machine.
To deploy it, with Node 20 or later and a Cloudflare account, run in %s:
  npm install
  npx wrangler login
  npx wrangler deploy
`, c.Dir)
	if c.Public {
		fmt.Fprintln(std.Err, "It will answer everybody, at your cost. It does not give out the model file.")
	} else {
		fmt.Fprintf(std.Err, "  npx wrangler secret put %s\nIt answers nobody until that key is set.\n", api.KeyVariable)
	}
	return nil
}
