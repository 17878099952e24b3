// The page as a labelling tool, and as something that everyone can use.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { after, test } from "node:test";
import { download, drop, fixture, longTable, paste, serveModel, settled, trainer } from "./harness.js";
import { confirmReports, folder, openModel, report, reportText, rows, visit } from "./suite.js";

const server = await serveModel();
after(server.close);

const everythingStored = (page) =>
  page.evaluate(async () => {
    const cache = await caches.open((await caches.keys())[0]);
    const shell = await (await cache.match(location.href)).text();
    return JSON.stringify([{ ...localStorage }, { ...sessionStorage }, document.cookie, await indexedDB.databases(), shell, history.state]);
  });

test("corrections by click and by key are confirmed, survive a reload, download as labelled rows, and are erased", async (t) => {
  const page = await visit(t, server.url);
  await page.waitForSelector("#offline");
  await paste(page, reportText);
  await settled(page);
  const order = await page.locator("#row-0 .pill .name").allTextContents();
  const key = (label) => `Digit${order.indexOf(label) + 1}`;

  await page.click("#row-0 .pill:has-text('状況')");
  assert.match(await page.textContent("#summary"), /Sentence 1 needs a label/);
  assert.equal(await page.getAttribute("#confirm", "aria-disabled"), "true");
  await page.click("#row-0 .pill:has-text('原因')");
  for (const press of ["ArrowDown", `Shift+${key("その他")}`, "ArrowDown", key("状況"), "ArrowDown", key("原因"), "Backspace"]) await page.keyboard.press(press);
  const labels = [["原因"], ["その他"], order.filter((label) => ["状況", "措置"].includes(label)), ["その他"]];
  const corrected = report.map(({ text }, i) => ({ text, labels: labels[i] }));
  assert.deepEqual(await rows(page), corrected);
  await page.keyboard.press("Control+Enter");
  await page.waitForSelector("#confirm:text('Confirmed')");

  await paste(page, "確定していない秘密の文章。");
  await settled(page);
  assert.doesNotMatch(await everythingStored(page), /秘密/);
  await page.reload();
  await page.click("#tab-2");
  assert.equal(await page.inputValue("#text"), "");

  const { name, content } = await download(page, ".download-rows");
  const saved = String(content).trim().split("\n").map(JSON.parse);
  assert.deepEqual(saved, corrected.map((row) => ({ ...row, doc: saved[0].doc })));
  const file = join(folder(), name);
  writeFileSync(file, content);
  // inspect reads rows with the same code as train, and needs no libtorch.
  const read = JSON.parse(trainer(["inspect", file, "--json"]));
  assert.deepEqual([read.rows, read.reports, read.unit, read.labels], [4, 1, "sentence", { 原因: 1, その他: 2, 状況: 1, 措置: 1 }]);

  assert.match(await everythingStored(page), /軸受/);
  page.once("dialog", (dialog) => dialog.accept());
  await page.click(".erase-all");
  await page.waitForSelector("#confirmed .empty");
  assert.doesNotMatch(await everythingStored(page), /軸受/);
});

test("full storage is reported, and the report is not called confirmed", async (t) => {
  const page = await visit(t, server.url);
  await page.evaluate(() => {
    for (let size = 1 << 22, i = 0; size > 1; i++) {
      try {
        localStorage.setItem(`filler ${i}`, "x".repeat(size));
      } catch {
        size >>= 1;
      }
    }
  });
  await paste(page, reportText);
  await settled(page);
  await page.click("#confirm");
  await page.waitForSelector('#notice[data-cause="storage"]');
  assert.equal(await page.textContent("#confirm"), "Confirm report");
});

test("a document model with 1,000 labels shows ranked tags, with search", async (t) => {
  const page = await visit(t, server.url);
  await paste(page, reportText);
  await openModel(page, fixture("news.safetensors"));
  await page.waitForSelector("#ranking .tick");
  assert.match(await page.textContent("#model"), /news.safetensors · 1,000 labels/);
  const { scores } = JSON.parse(trainer(["classify", "--model", fixture("news.safetensors"), "--format", "jsonl"], reportText));
  const shown = await page.locator(".tick .name").allTextContents();
  assert.deepEqual(shown.slice(0, 5), Object.keys(scores).slice(0, 5));
  assert.ok(shown.length < 100);

  await page.fill("#ranking input", "たぐ９８７");
  assert.deepEqual(await page.locator(".tick .name").allTextContents(), ["タグ987"]);
  await page.click(".tick", { modifiers: ["Shift"] });
  await page.click(".why");
  await page.waitForSelector('#reasons[aria-busy="false"]');
  await page.click("#confirm");
  await page.click("#tab-2");
  const { text, labels } = JSON.parse((await download(page, ".download-rows")).content);
  assert.deepEqual([text, labels], [reportText, ["タグ987"]]);
});

test("markup and formulas in text and in label names stay text", async (t) => {
  const page = await visit(t, server.url);
  const markup = '<img src=x onerror="window.ran=1">';
  const inert = async () => assert.deepEqual(await page.evaluate(() => [document.images.length, window.ran]), [0, undefined]);
  await openModel(page, fixture("hostile.safetensors"));
  await page.waitForSelector("#model:has-text('hostile')");
  await paste(page, `${markup}&amp;です。\n=1+1`);
  await settled(page);
  assert.deepEqual((await rows(page)).map(({ text }) => text), [`${markup}&amp;です。`, "=1+1"]);
  assert.deepEqual(await page.locator("#row-0 .pill .name").allTextContents(), [markup, "=1+1", "__proto__"]);
  await page.click("#row-1 .pill", { modifiers: ["Shift"] });
  await page.click("#sentence-0");
  await page.waitForSelector('#reasons[aria-busy="false"]');
  for (const next of ["#by-label", "#confirm", "#tab-2"]) {
    await inert();
    await page.click(next);
  }
  await inert();

  await drop(page, `${markup}.csv`, `=2+2,本文\n@SUM(A1),=1+1\n-3+4,"${markup.replaceAll('"', '""')}"\n`);
  await page.waitForSelector('#job[data-state="done"]');
  await page.waitForSelector("#entries li");
  await inert();
  for (const shape of ["sentence", "report"]) {
    const csv = String((await download(page, `#download-${shape}-csv`)).content);
    assert.match(csv, /'=1\+1/);
    assert.doesNotMatch(csv, /(^\ufeff?|,)"?[=@+-]/m);
  }
});

test("the language follows the browser, and can be switched", async (t) => {
  const page = await visit(t, server.url, { locale: "ja-JP" });
  const state = async () => [await page.getAttribute("html", "lang"), await page.textContent("#confirm")];
  assert.deepEqual(await state(), ["ja", "報告書を確定"]);
  await page.click("#language");
  assert.deepEqual(await state(), ["en", "Confirm report"]);
});

test("the keyboard alone reaches a sentence, which is described with its labels", async (t) => {
  const page = await visit(t, server.url);
  await paste(page, reportText);
  await settled(page);
  const focused = () => page.evaluate(() => document.activeElement.id);
  for (let presses = 0; (await focused()) !== "sentence-0"; presses++) {
    assert.ok(presses < 12);
    await page.keyboard.press("Tab");
  }
  await page.keyboard.press("ArrowDown");
  assert.equal(await focused(), "sentence-1");
  assert.match(await page.textContent(`#${await page.getAttribute("#sentence-1", "aria-describedby")}`), /^原因 \d+%/);
});

const axe = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

for (const [name, options] of Object.entries({
  "light, on a desk": { colorScheme: "light" },
  "dark, in Japanese, on a phone": { colorScheme: "dark", locale: "ja-JP", viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true },
})) {
  test(`axe-core finds nothing serious and nothing overflows: ${name}`, async (t) => {
    const page = await visit(t, server.url, options);
    await page.evaluate(axe);
    const check = async (view, ready) => {
      await page.waitForSelector(ready);
      const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
      const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
      assert.deepEqual(serious.map(({ id, nodes }) => `${view}: ${id} ${nodes[0].html} ${nodes[0].failureSummary}`), []);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), page.viewportSize().width, view);
    };
    await check("empty", ".empty");
    await page.click(".samples button");
    await page.click("#sentence-1");
    await check("sentences", ".words");
    await page.click("#by-label");
    await page.click("#confirm");
    await check("gathered", "#gathered");
    await page.click("#tab-2");
    await check("confirmed", ".kept");
    await page.click("#tab-0");
    await page.click("#by-sentence");
    await confirmReports(page, 5, { swap: true });
    await page.click("#tab-2");
    await page.click("#adapt-0");
    await check("adapted", "#use-adapted");
    await page.click("#tab-1");
    await check("no file", ".drop-zone");
    await drop(page, "reports.csv", longTable(50));
    await check("file", '#files:has([data-state="done"]) #entries li');
    await page.click("#close-file");
    await page.click("#tab-0");
    await drop(page, "many.safetensors", readFileSync(fixture("many.safetensors")));
    await page.waitForSelector("#model:has-text('many')");
    await page.click("#sentence-1");
    await check("many labels", ".row #ranking #reasons");
    await openModel(page, fixture("news.safetensors"));
    await check("tags", ".body > #ranking .tick");
    await openModel(page, fixture("two-sheets.xlsx"));
    await check("failure", "#notice");
  });
}
