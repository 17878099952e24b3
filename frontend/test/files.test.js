// Files of many reports.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { root } from "../../wasm/test/chromium.js";
import { download, drop, fixture, longTable, model, paste, serveModel, settled, trainer } from "./harness.js";
import { folder, report, reportText, rows, visit } from "./suite.js";

const server = await serveModel();
after(server.close);

const reaches = (page, state) => page.waitForSelector(`#job[data-state="${state}"]`);
const chart = (page) => page.$$eval("#chart li", (all) => Object.fromEntries(all.map((bar) => [".name", ".score"].map((part) => bar.querySelector(part).textContent))));

async function listed(page, count) {
  await page.waitForFunction((n) => document.querySelectorAll("#entries li").length === n, count);
  return page.locator("#entries p").allTextContents();
}

async function label(page, name, content) {
  await drop(page, name, content);
  await page.waitForSelector(`#job[data-state="done"] #file-name:text-is("${name}")`);
}

test("a table is charted, filtered, and downloaded as trainer classify writes it", async (t) => {
  const page = await visit(t, server.url);
  const table = `番号,設備,本文\n007,P-1,${reportText}\n008,P-2,\n009,P-3,${report[2].text}\n`;
  await label(page, "報告.csv", table);
  assert.deepEqual(await chart(page), { All: "5", 状況: "1", 原因: "1", 措置: "2", その他: "1" });
  await page.click("#chart button:has-text('措置')");
  assert.deepEqual(await listed(page, 2), [report[2].text, report[2].text]);

  const input = join(folder(), "報告.csv");
  writeFileSync(input, table);
  const withoutScores = (csv) => String(csv).replace(/[01]\.\d+/g, "#");
  for (const shape of ["sentence", "report"]) {
    const { name, content } = await download(page, `#download-${shape}-csv`);
    assert.equal(name, `報告-${shape}s.csv`);
    assert.match(String(content), /^\ufeff[^]*007[^]*P-1/);
    assert.equal(withoutScores(content), withoutScores(trainer(["classify", input, "--model", model, "--format", "csv", "--shape", shape])));
  }
  for (const format of ["csv", "xlsx"]) {
    const { name, content } = await download(page, `#download-sentence-${format}`);
    const file = join(folder(), name);
    writeFileSync(file, content);
    assert.equal(JSON.parse(trainer(["eval", file, "--model", model, "--json"])).micro_f1, 1);
  }
});

test("files as Excel saves them give the same sentences", async (t) => {
  const page = await visit(t, server.url);
  const read = async (name) => {
    await label(page, name, readFileSync(join(root, "shared/table/testdata", name)));
    return listed(page, Number((await chart(page)).All));
  };
  const clean = await read("clean.csv");
  assert.ok(clean.length >= 4);
  assert.deepEqual(await read("excel_shift_jis.csv"), clean);
  assert.deepEqual(await read("excel_unicode_text.txt"), clean);
  await label(page, "tabs.tsv", `設備\t本文\nP-1\t${report[0].text}\n`);
  assert.deepEqual(await listed(page, 1), [report[0].text]);
});

test("the user chooses the sheet, the column, and what separates plain reports", async (t) => {
  const page = await visit(t, server.url);
  await drop(page, "book.xlsx", readFileSync(fixture("two-sheets.xlsx")));
  await reaches(page, "unclear");
  await page.selectOption("#sheet", "下期");
  assert.deepEqual(await listed(page, 3), ["弁から油が漏れた。", "パッキンを交換した。", "ファンから異音がした。"]);
  await page.selectOption("#column", "設備");
  assert.deepEqual(await listed(page, 2), ["V-7", "F-2"]);

  await label(page, "notes.txt", `${report[0].text}\r\n${report[1].text}\r\n\r\n${report[2].text}\r\n`);
  await page.waitForSelector("#job :text('Done: 2 rows')");
  await page.selectOption("#breaks", "each line");
  await page.waitForSelector("#job :text('Done: 3 rows')");

  await drop(page, "broken.xlsx", readFileSync(fixture("two-sheets.xlsx")).subarray(0, 900));
  await reaches(page, "failed");
  assert.match(await page.textContent("#file-failure"), /broken\.xlsx/);
});

test("10,000 rows use several workers, can be cancelled and resumed, and leave typing alive", async (t) => {
  const page = await visit(t, server.url);
  await page.evaluate(() => Object.defineProperty(navigator, "hardwareConcurrency", { value: 3 }));
  // Each engine takes one chunk of the file and then holds it, so that the file cannot finish early.
  await page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    window.holding = new Set();
    Worker.prototype.postMessage = function (message) {
      if (window.holding && message.method === "classify" && message.args.length === 1) window.holding.add(this);
      else post.call(this, message);
    };
  });
  await drop(page, "many.csv", longTable(10_000));
  await page.waitForFunction(() => window.holding.size === 3);
  assert.equal(await page.getAttribute("#job progress", "max"), "10000");

  await page.click("#tab-0");
  await paste(page, reportText);
  await settled(page);
  assert.deepEqual(await rows(page), report);

  await page.click("#tab-1");
  await page.click("#cancel");
  await reaches(page, "cancelled");
  assert.equal(await page.locator(".download").count(), 0);
  await page.evaluate(() => (window.holding = undefined));
  await page.click("#resume");
  await reaches(page, "done");
  assert.equal((await chart(page)).All, "10,000");
  const lines = String((await download(page, "#download-report-csv")).content).trim().split("\n").slice(1);
  assert.deepEqual(lines.map((line) => Number(line.split(",")[0])), [...Array(10_000).keys()]);
});
