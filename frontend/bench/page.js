// Times the page in Chromium with the model that MODEL names. Name steps to run only those.
// It prints the table of docs/page.md.
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { cpus, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { launchChromium } from "../../wasm/test/chromium.js";
import { download, drop, longTable, megabyte, model, paste, settled, staticHost, trainer } from "../test/harness.js";

/** @import { Page } from "playwright-core" */

/** Model-written. */
const sentences = [
  "第2工場の冷却水ポンプは、設置から12年が経過している。",
  "6月3日14時ごろ、運転中のポンプから異音が発生し、振動高の警報が発報した。",
  "軸受部の温度は85℃まで上昇していた。",
  "運転員は予備機に切り替え、当該ポンプを停止した。",
  "分解点検を行ったところ、軸受の内輪に剥離が見られた。",
  "羽根車と軸封部には異常がなかった。",
  "原因は、給油口の詰まりにより潤滑油が不足し、軸受が摩耗したためと推定される。",
  "軸受を新品に交換し、給油口を清掃した。",
  "なお、製品の品質への影響はなかった。",
  "再発防止のため、月例点検に給油状態の確認を追加し、同型のポンプにも展開する。",
];

/**
 * @param {string} name
 * @param {string} time
 */
const printRow = (name, time, longest = "") => console.log(`| ${name} | ${time} | ${longest} |`);

/** @param {number[]} times */
function spread(times) {
  const sorted = times.toSorted((a, b) => a - b);
  const at = (/** @type {number} */ share) => sorted[Math.round(share * (sorted.length - 1))].toFixed(0);
  return `median ${at(0.5)} ms, 95th percentile ${at(0.95)}, worst ${at(1)}`;
}

/**
 * The time from the last key of an action until every sentence has its label in the DOM.
 * @param {Page} page
 * @param {() => Promise<void>} action
 */
async function keyToLabels(page, action) {
  const watch = await page.evaluateHandle(() => {
    const pane = /** @type {HTMLElement} */ (document.querySelector(".result-pane"));
    const over = new AbortController();
    let [pressed, busy] = [0, false];
    addEventListener("keydown", (event) => (pressed = event.timeStamp), { signal: over.signal });
    /** @type {Promise<number>} */
    const elapsed = new Promise((resolve) => {
      new MutationObserver((_, observer) => {
        busy ||= pane.dataset.settled === "false";
        if (!busy || pane.dataset.settled === "false") return;
        resolve(performance.now() - pressed);
        observer.disconnect();
        over.abort();
      }).observe(pane, { attributeFilter: ["data-settled"] });
    });
    return { elapsed };
  });
  await action();
  return watch.evaluate(({ elapsed }) => elapsed);
}

/**
 * The duration of some work, and the longest task on the main thread during it.
 * @param {Page} page
 * @param {() => Promise<unknown>} work
 * @returns {Promise<[string, string]>}
 */
async function longestTask(page, work) {
  const tasks = await page.evaluateHandle(() => {
    /** @type {number[]} */
    const durations = [];
    new PerformanceObserver((list) => durations.push(...list.getEntries().map((task) => task.duration))).observe({ type: "longtask" });
    return durations;
  });
  const start = performance.now();
  await work();
  const seconds = (performance.now() - start) / 1000;
  await page.waitForTimeout(200);
  const longest = Math.max(0, ...(await tasks.jsonValue()));
  return [`${seconds.toFixed(1)} s`, longest ? `${longest} ms` : "under 50 ms"];
}

/** @type {Record<string, (page: Page) => Promise<void>>} */
const steps = {
  async key(page) {
    await paste(page, sentences.join("").slice(0, -1)); // with no full stop, the keys fall inside the sentence
    await settled(page);
    const times = [];
    for (let i = 0; i < 60; i++) {
      await page.waitForTimeout(80);
      times.push(await keyToLabels(page, () => page.keyboard.press(i % 2 ? "Backspace" : "a")));
    }
    printRow(`A key in a ten-sentence report, ${times.length} times`, spread(times));
  },
  async paste(page) {
    const times = [];
    for (let i = 0; i < 20; i++) {
      await page.waitForTimeout(100);
      times.push(await keyToLabels(page, () => paste(page, sentences.map((s) => `${i}号機の${s}`).join(""))));
    }
    printRow(`Pasting ten new sentences, ${times.length} times`, `${spread(times)}; the first ${times[0].toFixed(0)}`);
  },
  async megabyte(page) {
    const { text, sentences: count } = megabyte();
    const putIn = await longestTask(page, async () => {
      await paste(page, text);
      await page.evaluate(() => new Promise((painted) => requestAnimationFrame(() => setTimeout(painted))));
    });
    // Announcing the text again makes sure that reading and splitting it are counted.
    const labelled = await longestTask(page, async () => {
      await page.dispatchEvent("#text", "input");
      await settled(page);
    });
    printRow("Pasting 1 MB, until the browser has painted it", ...putIn);
    printRow(`Then labelling its ${count.toLocaleString("en")} sentences`, ...labelled);
  },
  async file(page) {
    const result = await longestTask(page, async () => {
      await drop(page, "reports.csv", longTable(10_000));
      await page.waitForSelector('#job[data-state="done"]');
      await download(page, "#download-report-xlsx");
    });
    printRow("10,000 one-sentence rows, from the drop to the XLSX download", ...result);
  },
};

const site = mkdtempSync(join(tmpdir(), "shiwake-bench-"));
trainer(["export", "site", site, "--model", model]);
const host = await staticHost(site);
const browser = await launchChromium();
try {
  const megabytes = (/** @type {number} */ bytes) => `${(bytes / 1e6).toFixed(1)} MB`;
  console.log(`${cpus().length} × ${cpus()[0].model}, load ${loadavg()[0].toFixed(1)}, Chromium ${browser.version()}, model of ${megabytes(statSync(model).size)}`);
  const page = await (await browser.newContext()).newPage();
  page.setDefaultTimeout(0);
  const visit = async () => {
    const start = performance.now();
    await page.goto(host.url);
    await page.waitForSelector("#model");
    const ready = `${((performance.now() - start) / 1000).toFixed(1)} s`;
    await page.waitForSelector("#offline");
    await page.waitForTimeout(1000); // for the second engine
    return ready;
  };
  console.log("\n| Case | Time | Longest task on the main thread |\n|---|---|---|");
  const first = await visit();
  const transferred = megabytes(host.log.reduce((sum, { bytes }) => sum + bytes, 0));
  printRow(`First visit (${transferred} transferred), and the next`, `${first}, ${await visit()}`);
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(steps)) {
    await visit();
    await steps[name](page);
  }
} finally {
  await browser.close();
  host.close();
  rmSync(site, { recursive: true });
}
