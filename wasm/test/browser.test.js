import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { build } from "vite";
import { launchChromium, root, serve } from "./chromium.js";
import { assertAgree, families, fixtures, native, packageFolder } from "./native.js";

const app = mkdtempSync(join(tmpdir(), "shiwake-app-"));
const { texts, split } = native("bert");
let browser, server;

before(async () => {
  const policy = { "content-security-policy": "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'" };
  server = await serve({ js: packageFolder, fixtures, app, built: join(app, "dist") }, policy);
  browser = await launchChromium();
});

after(async () => {
  await browser?.close();
  server.close();
  rmSync(app, { recursive: true });
});

async function open(t, path = "/") {
  const page = await browser.newPage();
  t.after(() => page.close());
  await page.goto(server.origin + path);
  return page;
}

for (const [kernels, name] of [["auto", /^relaxed/], ["simd128", /^simd128$/]]) {
  for (const family of families) {
    test(`${family} on ${kernels} kernels answers as the native classifier does`, async (t) => {
      const got = await (await open(t)).evaluate(async ({ family, kernels, texts }) => {
        const { load } = await import("/js/index.js");
        const model = await load(`/fixtures/${family}.safetensors`, { kernels });
        return { kernels: model.kernels, split: await model.classify(texts), whole: await model.classify(texts, { noSplit: true }) };
      }, { family, kernels, texts });
      assert.match(got.kernels, name);
      assertAgree(got.split, native(family).split);
      assertAgree(got.whole, native(family).whole);
    });
  }
}

test("it runs in a Web Worker", async (t) => {
  writeFileSync(join(app, "worker.js"), `import { load } from "/js/index.js";
    onmessage = async ({ data }) => postMessage(await (await load("/fixtures/bert.safetensors")).classify(data));`);
  const results = await (await open(t)).evaluate((texts) => new Promise((resolve, reject) => {
    Object.assign(new Worker("/app/worker.js", { type: "module" }), { onmessage: ({ data }) => resolve(data), onerror: reject }).postMessage(texts);
  }), texts);
  assertAgree(results, split);
});

test("loading reports progress, sets no globals, and can be tried again", async (t) => {
  const page = await open(t);
  await page.route("**/engine.wasm", (route) => route.abort(), { times: 1 });
  const got = await page.evaluate(async () => {
    const globals = Object.keys(globalThis);
    const { load } = await import("/js/index.js");
    const codes = [await load("/fixtures/bert.safetensors").catch(({ code }) => code), await load("/fixtures/missing").catch(({ code }) => code)];
    const progress = [];
    await load("/fixtures/bert.safetensors", { onProgress: (step) => progress.push(step) });
    return { codes, last: progress.at(-1), added: Object.keys(globalThis).filter((key) => !globals.includes(key)) };
  });
  const { size } = statSync(join(fixtures, "bert.safetensors"));
  assert.deepEqual(got, { codes: ["download", "download"], last: { loaded: size, total: size }, added: [] });
});

test("with the bytes of both engine and model, nothing is fetched", async (t) => {
  const page = await open(t);
  const run = await page.evaluateHandle(async () => {
    const { load } = await import("/js/index.js");
    const [engine, file] = await Promise.all(["/js/engine.wasm", "/fixtures/bert.safetensors"].map(async (url) => (await fetch(url)).arrayBuffer()));
    return async (texts) => (await load(file, { engine })).classify(texts);
  });
  await page.context().setOffline(true);
  assertAgree(await run.evaluate((classify, texts) => classify(texts), texts), split);
});

test("a TypeScript app type-checks, builds with Vite and runs under a sub-path", async (t) => {
  cpSync(packageFolder, join(app, "node_modules/shiwake"), { recursive: true });
  writeFileSync(join(app, "index.html"), '<!doctype html><script type="module" src="./main.ts"></script><output></output>');
  writeFileSync(join(app, "main.ts"), `import { load, type Result } from "shiwake";
    const model = await load("/fixtures/bert.safetensors");
    const results: Result[] = await model.classify(${JSON.stringify(texts)});
    // @ts-expect-error one text gives one result
    const wrong: Result[] = await model.classify("");
    document.querySelector("output")!.value = JSON.stringify(results);`);
  const options = ["--noEmit", "--strict", "--target", "es2022", "--module", "esnext", "--moduleResolution", "bundler"];
  execFileSync(join(root, "node_modules/.bin/tsc"), [...options, "main.ts"], { cwd: app, stdio: "inherit" });
  await build({ root: app, base: "./", logLevel: "warn", configFile: false });

  const page = await open(t, "/built/index.html");
  assertAgree(JSON.parse(await page.locator("output:not(:empty)").textContent()), split);
});
