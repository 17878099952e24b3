// Gives a test file a browser, and each of its tests a fresh profile.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { launchChromium } from "../../wasm/test/chromium.js";
import { paste } from "./harness.js";

/** @import { BrowserContextOptions, Page } from "playwright-core" */
/** @import { TestContext } from "node:test" */

const browser = await launchChromium();
const scratch = mkdtempSync(join(tmpdir(), "shiwake-page-"));
after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

/** Returns a new, empty folder. */
export const folder = () => mkdtempSync(join(scratch, "t"));

/**
 * Opens a blank page. The test fails if a script in it throws.
 * @param {TestContext} t
 * @param {BrowserContextOptions} [options]
 */
export async function newPage(t, options) {
  const context = await browser.newContext({ locale: "en-GB", ...options });
  context.setDefaultTimeout(180_000); // generous, since no test is about time
  /** @type {Error[]} */
  const errors = [];
  context.on("weberror", (event) => errors.push(event.error()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(errors.filter(({ message }) => !message.includes("on purpose")), []);
  });
  return context.newPage();
}

/**
 * Opens the page and waits for its model.
 * @param {TestContext} t
 * @param {string} url
 * @param {BrowserContextOptions} [options]
 */
export async function visit(t, url, options) {
  const page = await newPage(t, options);
  await page.goto(url);
  await page.waitForSelector("#model");
  return page;
}

/**
 * @param {Page} page
 * @param {string} path
 */
export async function openModel(page, path) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.click("#open-model")]);
  await chooser.setFiles(path);
}

/**
 * The sentences on show, each with the labels that are switched on.
 * @param {Page} page
 */
export const rows = (page) =>
  page.$$eval(".row", (all) =>
    all.map((row) => ({
      text: row.querySelector(".sentence")?.textContent,
      labels: [...row.querySelectorAll('.pill[aria-pressed="true"] .name')].map((name) => name.textContent),
    })),
  );

/** A model-written report with one plain sentence for each label of the bundled corpus. */
export const report = [
  { text: "運転中のポンプから異音が発生し、警報が発報した。", labels: ["状況"] },
  { text: "給油口が詰まったことにより潤滑油が不足し、軸受が摩耗したものと推定される。", labels: ["原因"] },
  { text: "再発防止のため、軸受を新品に交換し、点検項目に追加する。", labels: ["措置"] },
  { text: "なお、製品の品質への影響はなかった。", labels: ["その他"] },
];
export const reportText = report.map(({ text }) => text).join("");

/** The report as a user would label it who swaps two of the model's labels. */
export const swapped = report.map(({ text }, i) => ({ text, labels: report[[0, 2, 1, 3][i]].labels }));

/**
 * Confirms variants of the report, as the model labels them or else as `swapped` does.
 * @param {Page} page
 * @param {number} count
 */
export async function confirmReports(page, count, { swap = false } = {}) {
  for (let n = 1; n <= count; n++) {
    await paste(page, `${n}号機で${reportText}`);
    await page.waitForSelector(`[data-settled="true"] #row-0:has-text("${n}号機")`);
    for (const row of swap ? [1, 2] : []) await page.click(`#row-${row} .pill:has-text("${swapped[row].labels}")`, { modifiers: ["Shift"] });
    await page.click("#confirm");
    await page.waitForSelector("#confirm.done");
  }
}
