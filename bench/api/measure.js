// The benchmark's instruments. Processor time is read from Linux's /proc.
import { once } from "node:events";
import { copyFileSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { exportWorker, newFolder, root, startWorker } from "../../wasm/worker/test/servers.js";

/** @import { Worker } from "../../wasm/worker/test/servers.js" */

/** @param {() => Promise<unknown>} work */
export async function elapsedMs(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** The processor time so far of every thread of every workerd that this process is running. */
export function workerdUsedMs() {
  const read = (/** @type {string} */ path) => readFileSync(`/proc/${path}`, "utf8").trim();
  return read(`self/task/${process.pid}/children`)
    .split(" ")
    .filter((pid) => read(`${pid}/comm`) === "workerd")
    .flatMap((pid) => readdirSync(`/proc/${pid}/task`).map((id) => parseInt(read(`${pid}/task/${id}/schedstat`)) / 1e6))
    .reduce((sum, ms) => sum + ms);
}

/** @param {() => Promise<unknown>} work */
export async function workerdMs(work) {
  const before = workerdUsedMs();
  await work();
  return workerdUsedMs() - before;
}

/**
 * Starts baseline.js with the same wrangler settings as ours, so that requests take the same path.
 * @param {string} model
 */
export function startBaseline(model) {
  const project = exportWorker(model);
  const entry = join(newFolder(), "baseline.js");
  buildSync({
    entryPoints: [join(import.meta.dirname, "baseline.js")],
    outfile: entry,
    bundle: true,
    format: "esm",
    external: ["*.wasm"],
    alias: { shiwake: join(root, "dist/js/index.js") },
  });
  rmSync(join(project, "src/worker.wasm"));
  copyFileSync(join(root, "dist/js/engine.wasm"), join(project, "src/engine.wasm"));
  return startWorker(project, { entry });
}

/**
 * The isolate's JavaScript heap and array buffers, garbage included, from its inspector.
 * `spare` is the heap's empty room, which local workerd lets grow with the machine's memory.
 * @param {Worker} worker
 */
export async function scriptBytes(worker) {
  const { fetch } = await import("miniflare");
  const { host } = await worker.miniflare.getInspectorURL();
  const { webSocket } = await fetch(`http://${host}/core:user:shiwake`, { headers: { upgrade: "websocket" } });
  if (!webSocket) throw new Error("the inspector refused the connection");
  webSocket.accept();
  webSocket.send(JSON.stringify({ id: 1, method: "Runtime.getHeapUsage" }));
  const [{ data }] = await once(webSocket, "message");
  webSocket.close();
  const { usedSize, totalSize, backingStorageSize, embedderHeapUsedSize } = JSON.parse(data).result;
  return { used: usedSize + backingStorageSize + embedderHeapUsedSize, spare: totalSize - usedSize };
}
