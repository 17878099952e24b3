// Runs a GOOS=js program in Node with a kernel module: go test -exec "node exec.mjs".
// It takes relaxed SIMD where Node has it; Node 20 needs --experimental-wasm-relaxed-simd.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import process from "node:process";
import { URL, pathToFileURL } from "node:url";

Object.assign(globalThis, { fs, path });
const goRoot = execFileSync("go", ["env", "GOROOT"], { encoding: "utf8" }).trim();
await import(pathToFileURL(path.join(goRoot, "lib/wasm/wasm_exec.js")).href);

const go = new (Reflect.get(globalThis, "Go"))();
go.argv = process.argv.slice(2);
// Go's arguments and environment share 8 KB.
go.env = { TMPDIR: os.tmpdir(), HOME: os.homedir() };
go.exit = process.exit;
go.importObject.kernel = {
  run: (/** @type {number} */ id, /** @type {number} */ args) => run(id, args),
};

const engine = await WebAssembly.instantiate(fs.readFileSync(go.argv[0]), go.importObject);
const relaxed = fs.readFileSync(new URL("relaxed.wasm", import.meta.url));
const kernels = await WebAssembly.instantiate(
  WebAssembly.validate(relaxed) ? relaxed : fs.readFileSync(new URL("simd128.wasm", import.meta.url)),
  { engine: { memory: engine.instance.exports.mem } },
);
const run = /** @type {(id: number, args: number) => void} */ (kernels.instance.exports.run);
await go.run(engine.instance);
