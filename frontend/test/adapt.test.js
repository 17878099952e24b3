// Adapting the model to confirmed reports.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { download, model, paste, settled, staticHost, trainer } from "./harness.js";
import { confirmReports, folder, openModel, report, reportText, rows, swapped, visit } from "./suite.js";

const site = folder();
trainer(["export", "site", site, "--model", model]);

async function publish(t) {
  const host = await staticHost(site);
  t.after(host.close);
  return host;
}

async function save(page, button) {
  const { name, content } = await download(page, button);
  const path = join(folder(), name);
  writeFileSync(path, content);
  return path;
}

const classify = (file) => JSON.parse(trainer(["classify", "--model", file, "--format", "jsonl"], reportText)).sentences;
const labelsOnly = (sentences) => sentences.map(({ text, labels }) => ({ text, labels }));
const figures = (page) => page.locator(".outcome td").allTextContents();

test("the single file adapts as the trainer does, offline; the model downloads, and can be used at once", async (t) => {
  const page = await visit(t, pathToFileURL(join(site, "shiwake.html")).href, { offline: true });
  await confirmReports(page, 6, { swap: true });
  await page.click("#tab-2");
  await page.press("#adapt-0", "Enter");
  await page.waitForSelector('.adapt[data-state="better"]');

  const [inPage, native] = [await save(page, "#download-adapted"), join(folder(), "native.safetensors")];
  const printed = trainer(["adapt", await save(page, ".download-rows"), "--model", model, "--out", native]);
  const [macroBefore, microBefore, macroAfter, microAfter] = printed.match(/(?<=F1 )[\d.]+/g);
  assert.deepEqual(await figures(page), [macroBefore, macroAfter, microBefore, microAfter]);
  const [ours, theirs] = [classify(inPage), classify(native)];
  assert.deepEqual([labelsOnly(classify(model)), labelsOnly(ours)], [report, swapped]);
  for (const [i, { scores }] of ours.entries()) {
    for (const label of Object.keys(scores)) assert.ok(Math.abs(scores[label] - theirs[i].scores[label]) < 1e-3);
  }

  await page.focus("#adapt-0");
  for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await page.waitForSelector("#model:has-text('adapted.safetensors')");
  await page.click("#tab-0");
  await paste(page, reportText);
  await settled(page);
  assert.deepEqual(await rows(page), swapped);

  // A second attempt starts from the site's model again. One on the downloaded file is told apart.
  await page.click("#tab-2");
  await page.click("#adapt-0");
  await page.waitForSelector("#use-adapted:text('Use it now')");
  assert.equal((await figures(page))[0], macroBefore);
  assert.doesNotMatch(await page.textContent(".notes"), /already learned/);
  await openModel(page, inPage);
  await page.waitForSelector('.adapt[data-state="idle"]');
  await page.click("#adapt-0");
  await page.waitForSelector(".notes :text('already learned')");
});

test("it needs five reports, keeps a model that is no worse, and works offline once its code is stored", async (t) => {
  const host = await publish(t);
  const page = await visit(t, host.url);
  await page.waitForSelector("#offline");
  await page.evaluate(() => navigator.serviceWorker.ready);
  await confirmReports(page, 4);
  const fetched = () => host.log.filter(({ path }) => path.startsWith("assets/adapt")).length;
  assert.equal(fetched(), 0);
  await page.click("#tab-2");
  await page.waitForSelector(".adapt:has(#adapt-0[aria-disabled='true']) :text('at least 5')");
  await page.evaluate(() => Promise.all(["adapt", "adaptWorker"].map(window.shiwake.asset)));
  assert.equal(fetched(), 2);

  host.close();
  await page.reload();
  await confirmReports(page, 5);
  await page.click("#tab-2");
  await page.click("#adapt-0");
  await page.waitForSelector('.adapt[data-state="kept"]');
  assert.equal((await figures(page))[0], "100.0");
  assert.equal(await page.locator("#download-adapted, #use-adapted").count(), 0);
});

test("adapting can be cancelled, and tried again after a failed download", async (t) => {
  const host = await publish(t);
  const page = await visit(t, host.url);
  await confirmReports(page, 5, { swap: true });
  let refuse;
  const held = new Promise((_, reject) => (refuse = reject));
  host.alter = (path, body) => (path.startsWith("assets/adapt-") ? held : body);
  await page.click("#tab-2");
  for (const state of ["running", "idle", "running"]) {
    await page.click("#adapt-0");
    await page.waitForSelector(`.adapt[data-state="${state}"]`);
  }
  refuse();
  await page.waitForSelector('#adapt-failure[data-cause="download"]');
  host.alter = (_, body) => body;
  await page.click("#adapt-failure button");
  assert.notDeepEqual((await download(page, "#download-adapted")).content, readFileSync(model));
});
