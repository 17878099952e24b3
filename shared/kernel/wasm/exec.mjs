// Runs Go tests in Node, with the file system: GOOS=js GOARCH=wasm go test -exec "node $PWD/exec.mjs".
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { runGo } from "./run.js";

Object.assign(globalThis, { fs, path });
const goRoot = execFileSync("go", ["env", "GOROOT"], { encoding: "utf8" }).trim();
await import(pathToFileURL(path.join(goRoot, "lib/wasm/wasm_exec.js")).href);

process.exit(
  await runGo({
    argv: process.argv.slice(2),
    env: { TMPDIR: os.tmpdir() },
    program: fs.readFileSync(process.argv[2]),
    relaxed: fs.readFileSync(path.join(import.meta.dirname, "relaxed.wasm")),
    simd128: fs.readFileSync(path.join(import.meta.dirname, "simd128.wasm")),
  }),
);
