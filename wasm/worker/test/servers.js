// Starts the exported worker in workerd on loopback. For the tests and the benchmark.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { connect } from "./client.js";
import { root, startServe, trainer } from "./serve.js";

export { root, startServe, trainer };

const scratch = mkdtempSync(join(tmpdir(), "shiwake-worker-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
export const newFolder = () => mkdtempSync(join(scratch, "x"));

// Keeps Cloudflare's tools off the network and out of the home folder. They read this when imported.
Object.assign(process.env, {
  WRANGLER_SEND_METRICS: "false",
  WRANGLER_SEND_ERROR_REPORTS: "false",
  WRANGLER_HIDE_BANNER: "true",
  CLOUDFLARE_CF_FETCH_ENABLED: "false",
  WRANGLER_LOG_PATH: newFolder(),
  XDG_CONFIG_HOME: newFolder(),
});
const { Miniflare } = await import("miniflare");
const wrangler = await import("wrangler");

/**
 * @param {string} model
 * @param {string[]} options
 */
export function exportWorker(model, ...options) {
  const project = newFolder();
  execFileSync(trainer, ["export", "worker", project, "--model", model, ...options], { stdio: "pipe" });
  return project;
}

/**
 * Runs a project with the settings that wrangler reads from it.
 * @param {string} project
 * @param {object} [options]
 * @param {string} [options.key]
 * @param {string} [options.entry] a script to run in place of index.js
 * @param {boolean} [options.alone] leave out the project's own modules
 * @param {boolean} [options.inspect]
 */
export async function startWorker(project, { key, entry, alone, inspect } = {}) {
  const { workerOptions, main = "" } = wrangler.unstable_getMiniflareWorkerOptions(join(project, "wrangler.jsonc"));
  const source = join(project, "src");
  const first = entry ? join(source, "entry.js") : main;
  if (entry) copyFileSync(entry, first);
  const paths = new Set([first, ...(alone ? [] : readdirSync(source)).map((name) => join(source, name))]);

  let log = "";
  const miniflare = new Miniflare({
    ...workerOptions,
    name: "shiwake",
    modulesRoot: source,
    modules: [...paths].map((path) => ({ path, type: path.endsWith(".wasm") ? "CompiledWasm" : "ESModule" })),
    bindings: key === undefined ? {} : { SHIWAKE_API_KEY: key },
    host: "127.0.0.1",
    cf: false,
    inspectorPort: inspect ? 0 : undefined,
    handleRuntimeStdio: (/** @type {import("node:stream").Readable[]} */ ...streams) => {
      for (const stream of streams) stream.setEncoding("utf8").on("data", (text) => (log += text));
    },
  });
  const client = connect((await miniflare.ready).origin, key);
  const close = () => (client.close(), miniflare.dispose());
  return { ...client, miniflare, log: () => log, close };
}

/** @typedef {Awaited<ReturnType<typeof startWorker>>} Worker */

/**
 * The reference: what `trainer classify` makes of each text.
 * @param {string} model
 * @param {string[]} texts
 * @param {string[]} options
 * @returns {import("shiwake").Result[]}
 */
export function classifyNatively(model, texts, ...options) {
  const input = join(newFolder(), "texts.jsonl");
  writeFileSync(input, texts.map((text) => JSON.stringify({ text }) + "\n").join(""));
  const lines = execFileSync(trainer, ["classify", input, "--model", model, "--format", "jsonl", ...options], { stdio: "pipe", maxBuffer: 1 << 28 });
  return String(lines).trimEnd().split("\n").map((line) => JSON.parse(line));
}
