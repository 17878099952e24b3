// Runs the engine benchmark: node run.js --peers FOLDER [--full] [PART OF A STEP'S NAME...]
// Results are saved as each step ends. Steps that are left out keep their last results.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { root } from "../../wasm/test/chromium.js";
import { startBrowser } from "./contenders.js";
import { comparisons, tables } from "./report.js";
import { steps, stopContenders } from "./steps.js";

const { values, positionals: only } = parseArgs({
  options: { peers: { type: "string", default: "" }, full: { type: "boolean" } },
  allowPositionals: true,
});
const out = join(root, "dist/bench");
const details = join(out, "engine-details.json");
const results = only.length > 0 && existsSync(details) ? JSON.parse(readFileSync(details, "utf8")) : {};
mkdirSync(out, { recursive: true });

const browser = await startBrowser(values.peers);
try {
  results.machine = `${cpus()[0].model}, ${cpus().length} cores, Chromium ${browser.version}`;
  const chosen = steps({ browser, ...values }).filter(([name]) => only.length === 0 || only.some((part) => name.includes(part)));
  if (chosen.length === 0) throw new Error(`No step's name contains ${only.join(" or ")}.`);
  for (const [name, step] of chosen) {
    const start = Date.now();
    results[name] = await step();
    writeFileSync(details, JSON.stringify(results, null, 1) + "\n");
    writeFileSync(join(out, "engine.json"), JSON.stringify(comparisons(results), null, 1) + "\n");
    console.error(`${name}: done in ${Math.round((Date.now() - start) / 1000)} s`);
  }
} finally {
  await stopContenders();
  await browser.close();
}
console.log(tables(results));
