import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { load, ShiwakeError } from "../../dist/js/index.js";
import { serve } from "./chromium.js";
import { assertAgree, families, fixtures, native, packageFolder } from "./native.js";

const path = (family = "bert") => join(fixtures, `${family}.safetensors`);
const file = readFileSync(path());
const { texts, split } = native("bert");

test("two models at once each answer as the native classifier does", async () => {
  const models = await Promise.all(families.map((family) => load(path(family))));
  for (const [i, model] of models.entries()) {
    const expected = native(families[i]);
    assertAgree(await model.classify(texts), expected.split);
    assertAgree(await model.classify(texts, { noSplit: true }), expected.whole);
  }
  models[1].free();
  await assert.rejects(models[1].classify("x"), { code: "freed" });
  assert.equal(models[1].memoryBytes, 0);
  assertAgree([await models[0].classify(texts[0])], split.slice(0, 1));
});

test("every kind of source loads, and the caller's bytes stay as they were", async (t) => {
  const server = await serve({ fixtures });
  t.after(server.close);
  const shifted = Buffer.concat([Buffer.alloc(3), file]).subarray(3);
  const url = pathToFileURL(path());
  for (const source of [url, url.href, shifted, new Uint8Array(file).buffer, new Blob([file]), new Response(file), `${server.origin}/fixtures/bert.safetensors`]) {
    assertAgree(await (await load(source)).classify(texts), split);
  }
  assert.deepEqual(shifted, readFileSync(path()));
});

test("split and vectors agree with classify", async () => {
  const model = await load(file);
  const encoded = await model.vectors(texts);
  for (const [i, { scores }] of native("bert").whole.entries()) {
    assert.deepEqual(await model.split(texts[i]), split[i].sentences.map(({ text, start, end }) => ({ text, start, end })));
    for (const [label, name] of model.info.labels.entries()) assert.ok(Math.abs(encoded[i].scores[label] - (scores[name] ?? 0)) < 1e-5);
    assert.equal(encoded[i].vector.some(Boolean), Object.keys(scores).length > 0);
  }
  await assert.rejects(model.vectors("one text"), { code: "bad-argument" });
});

test("info describes the model", async () => {
  assert.deepEqual((await load(file)).info, {
    labels: ["状況", "原因", "措置", "その他"],
    thresholds: [0.5, 0.5, 0.5, 0.5],
    places: { priors: [], shares: [], lifts: [] },
    neverEmpty: true,
    unit: "sentence",
    encoder: "random",
    licence: "Apache-2.0",
    training: { seed: "1" },
  });
});

test("each failure to load has its own code", async () => {
  const newer = Buffer.from(file);
  newer.write('"version":"2"', newer.indexOf('"version":"1"'));
  await assert.rejects(load(newer), { code: "newer", message: /upgrade/ });
  await assert.rejects(load(file.subarray(0, -1)), { code: "damaged", message: /download it again/ });
  await assert.rejects(load(Buffer.from("<!doctype html>")), { code: "not-a-model" });
  await assert.rejects(load(new Uint8Array()), { code: "not-a-model" });
  await assert.rejects(load(path("missing")), { code: "download", message: /missing\.safetensors/ });
  await assert.rejects(load(new Response("", { status: 404 })), { code: "download", message: /404/ });
  await assert.rejects(load(file, { engine: file }), { code: "download", message: /engine\.wasm/ });
  await assert.rejects(load(path(), { signal: AbortSignal.abort() }), { name: "AbortError" });
  await assert.rejects(load(undefined), ShiwakeError);
});

test("a refused call leaves the model working", async () => {
  const model = await load(file);
  const before = model.memoryBytes;
  await assert.rejects(model.classify(["a", null]), { code: "bad-argument", message: /text 2/ });
  await assert.rejects(model.explain("a", "no such label"), { code: "bad-argument" });
  await assert.rejects(model.classify(["a", "b", "あ".repeat(12e6)]), { code: "too-long", message: /32 MiB.*text 3/ });
  await assert.rejects(model.classify("a".repeat(40e6)), { code: "too-long" });
  assert.ok(model.memoryBytes < before + 8e6, "the long texts were copied in");
  assertAgree(await model.classify(texts), split);
});

test("offsets count code points, lone surrogates and a byte order mark among them", async () => {
  const text = "\ufeff🔧が\ud83d止まった。\udc00次も\u0000止まった。最後。";
  const { sentences } = await (await load(file)).classify(text);
  assert.equal(sentences.length, 3);
  const points = [...text.toWellFormed()];
  for (const { start, end, text: sentence } of sentences) assert.equal(points.slice(start, end).join(""), sentence);
  assert.equal(sentences[2].end, points.length);
});

test("a long array keeps its order", async () => {
  const model = await load(file);
  const picks = Array.from({ length: 700 }, (_, i) => (i * i) % 7 % 4);
  assertAgree(await model.classify(picks.map((i) => texts[i])), picks.map((i) => split[i]));
  assert.deepEqual(await model.classify([]), []);
});

test("explain weighs the words of the text", async () => {
  const text = "🔧軸受の摩耗が原因のため交換した。";
  const words = await (await load(file)).explain(text, "原因");
  assert.ok(words.some(({ weight }) => weight !== 0));
  for (const word of words) assert.equal([...text].slice(word.start, word.end).join(""), word.text);
});

test("memory stays flat from call to call", async () => {
  const model = await load(file);
  const after = async (calls) => {
    for (let i = 0; i < calls; i++) await model.classify("あ" + " ".repeat(4000));
    return model.memoryBytes;
  };
  const warm = await after(1000);
  assert.ok((await after(4000)) <= warm + 2 ** 20);
});

test("a program ends by itself, sets no globals, and gets a freed model's memory back", () => {
  const program = `
    const { load } = await import(${JSON.stringify(pathToFileURL(join(packageFolder, "index.js")))});
    const globals = Object.keys(globalThis).join();
    const models = [];
    for (let i = 0; i < 4; i++) models.push(await load(${JSON.stringify(path())}));
    for (const model of models) for (let i = 0; i < 100; i++) await model.classify("あ" + " ".repeat(9000));
    const external = async () => {
      for (let i = 0; i < 3; i++) await new Promise((resolve) => setTimeout(resolve, 10, gc()));
      return process.memoryUsage().external;
    };
    const [before, held] = [await external(), models[1].memoryBytes * 3];
    for (const model of models.slice(1)) model.free();
    console.log(JSON.stringify({ released: (before - (await external())) / held, clean: globals === Object.keys(globalThis).join() }));`;
  const { released, clean } = JSON.parse(execFileSync(process.execPath, ["--expose-gc", "--input-type=module", "-e", program], { timeout: 60_000 }));
  assert.ok(clean);
  assert.ok(released > 0.8, `released ${released}`);
});

test("the download is at most 1.2 MB gzipped", () => {
  const size = (name) => gzipSync(readFileSync(join(packageFolder, name)), { level: 9 }).length;
  const total = size("index.js") + size("engine.wasm");
  assert.ok(total <= 1.2e6, `${total} bytes`);
});
