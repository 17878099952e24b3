// Starts `trainer serve` on loopback. For the tests and the benchmarks.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { connect } from "./client.js";

export const root = join(import.meta.dirname, "../../..");
export const trainer = process.env.TRAINER ?? join(root, "bin/trainer");

/**
 * @param {string} model
 * @param {{key?: string, options?: string[]}} [settings]
 */
export async function startServe(model, { key, options = [] } = {}) {
  const child = spawn(trainer, ["serve", "--model", model, "--addr", "127.0.0.1:0", ...options], {
    env: { ...process.env, SHIWAKE_API_KEY: key ?? "" },
  });
  let log = "";
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding("utf8").on("data", (text) => (log += text));
  const ended = once(child, "close");
  const [address] = await Promise.race([once(createInterface(child.stdout), "line"), ended]);
  if (typeof address !== "string") throw new Error(log);
  const client = connect(new URL(address).origin, key);
  const close = async () => (client.close(), child.kill(), void (await ended));
  return { ...client, child, ended, log: () => log, close };
}
