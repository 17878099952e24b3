// A model trained from a checkpoint in Tohoku BERT's layout, everywhere that models run.
// MECAB_MODEL is that model, and MODEL one that needs no MeCab.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { load } from "../../../dist/js/index.js";
import { model as ordinary, paste, settled, staticHost, trainer } from "../../../frontend/test/harness.js";
import { folder, newPage, openModel, reportText, rows, visit } from "../../../frontend/test/suite.js";
import { classifyNatively, exportWorker, startWorker } from "../../worker/test/servers.js";
import { serve } from "../chromium.js";
import { assertAgree, packageFolder } from "../native.js";

const model = resolve(process.env.MECAB_MODEL);
const texts = [reportText, "ｵｲﾙｼｰﾙ（Ａ）から漏れ（微量）。𠮷田が Seal 2 を交換。"];
const expected = classifyNatively(model, texts).map(({ labels, scores, sentences }) => ({ labels, scores, sentences }));

function exportSite(from) {
  const dir = folder();
  trainer(["export", "site", dir, "--model", from]);
  return dir;
}

test("the package fetches the MeCab engine for this model only", async (t) => {
  const server = await serve({ js: packageFolder, mecab: dirname(model), ordinary: dirname(ordinary) });
  t.after(server.close);
  const page = await newPage(t);
  const engines = [];
  page.on("request", (request) => request.url().endsWith(".wasm") && engines.push(new URL(request.url()).pathname));
  await page.goto(server.origin);
  const classify = (prefix, path) =>
    page.evaluate(async ([url, texts]) => (await (await import("/js/index.js")).load(url)).classify(texts), [path.replace(dirname(path), prefix), texts]);

  await classify("/ordinary", ordinary);
  assert.deepEqual(engines, ["/js/engine.wasm"]);
  assertAgree(await classify("/mecab", model), expected);
  assert.deepEqual(engines, ["/js/engine.wasm", "/js/engine-mecab.wasm"]);
});

test("it runs in Node, and the wrong engine names the right one", async () => {
  assertAgree(await (await load(model)).classify(texts), expected);
  await assert.rejects(load(model, { engine: join(packageFolder, "engine.wasm") }), { code: "needs-mecab", message: /engine-mecab\.wasm/ });
});

test("its site and its single file label as the trainer does", async (t) => {
  const site = exportSite(model);
  assert.match(readFileSync(join(site, "shiwake-licences.txt"), "utf8"), /ICOT/);
  const host = await staticHost(site);
  t.after(host.close);
  const wanted = expected[0].sentences.map(({ text, labels }) => ({ text, labels }));
  assert.ok(new Set(wanted.map(({ labels }) => String(labels))).size > 1, "the model learned nothing");
  for (const url of [host.url, pathToFileURL(join(site, "shiwake.html")).href]) {
    const page = await visit(t, url);
    await paste(page, reportText);
    await settled(page);
    assert.deepEqual(await rows(page), wanted);
  }
});

test("another model's page has no MeCab, and says what to do", async (t) => {
  const page = await visit(t, pathToFileURL(join(exportSite(ordinary), "shiwake.html")).href);
  await openModel(page, model);
  assert.match(await page.textContent('[data-cause="needs-mecab"]'), /trainer export site/);
});

test("its worker answers as the trainer does", async (t) => {
  const worker = await startWorker(exportWorker(model, "--public"));
  t.after(worker.close);
  assertAgree((await worker.send({ body: { texts } })).json.results, expected);
});
