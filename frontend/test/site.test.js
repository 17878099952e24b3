// The exported site: what it fetches, what it cannot send, and how it copes without a network.
import assert from "node:assert/strict";
import { copyFileSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { download, drop, fixture, longTable, model, paste, settled, staticHost, trainer } from "./harness.js";
import { folder, newPage, openModel, report, reportText, rows, visit } from "./suite.js";

function exportSite(dir = folder(), from = model) {
  trainer(["export", "site", dir, "--model", from]);
  return dir;
}

const site = exportSite();

async function publish(t, dir = site) {
  const host = await staticHost(dir);
  t.after(host.close);
  return host;
}

async function labelsReport(page) {
  await paste(page, reportText);
  await settled(page);
  assert.deepEqual(await rows(page), report);
}

async function labelsFile(page) {
  await drop(page, "reports.csv", longTable(3));
  assert.match(String((await download(page, "#download-report-csv")).content), /2号機/);
}

const engines = (page) => Promise.all(page.workers().map((w) => w.evaluate(() => self.name))).then((names) => page.workers().filter((_, i) => names[i] === "engine"));

test("the first visit is small, and nothing is requested after it but the spreadsheet code", async (t) => {
  const host = await publish(t);
  const page = await newPage(t);
  const requested = [];
  page.context().on("request", (request) => requested.push(request.url()));
  await page.goto(host.url);
  await page.waitForSelector("#offline");
  const extra = host.log.reduce((sum, { bytes }) => sum + bytes, 0) - statSync(model).size;
  t.diagnostic(`first visit: the model's size + ${extra} bytes`);
  assert.ok(extra <= 3e6);
  assert.deepEqual(host.log.filter(({ path }) => path.includes("sheet")), []);

  host.log.length = 0;
  await labelsReport(page);
  await page.click("#sentence-1");
  await page.waitForSelector(".words");
  await page.click("#confirm");
  assert.deepEqual(host.log, []);
  await labelsFile(page);
  assert.deepEqual(host.log.map(({ path }) => path.split("-")[0]).sort(), ["assets/sheet", "assets/sheetWorker"]);
  assert.deepEqual(requested.filter((url) => !url.startsWith(host.url) && !/^(blob|data):/.test(url)), []);
});

test("the policy lets neither the page nor a worker that sees text make a request", async (t) => {
  const host = await publish(t);
  const page = await visit(t, host.url);
  await labelsFile(page);
  const workers = [];
  for (const worker of page.workers()) if ((await worker.evaluate(() => self.name).catch(() => "download")) !== "download") workers.push(worker);
  assert.ok(workers.length >= 3);
  // The download worker, which is given no text, reaches this site and no other.
  const elsewhere = await publish(t);
  const [downloader] = page.workers();
  const reach = (url) => downloader.evaluate((to) => fetch(to, { mode: "no-cors" }).then(() => "sent", () => "refused"), url);
  assert.deepEqual([await reach(host.url), await reach(elsewhere.url), elsewhere.log], ["sent", "refused", []]);
  host.log.length = 0;

  // The host itself is the easiest place to reach, and its log is the witness.
  const address = `${host.url}index.html?text`;
  for (const scope of [page, ...workers]) {
    assert.equal(await scope.evaluate((url) => fetch(url, { mode: "no-cors" }).then(() => "sent", () => "refused"), address), "refused");
    assert.equal(await scope.evaluate((url) => import(url).then(() => "sent", () => "refused"), address), "refused");
  }
  const refusals = await page.evaluate(async (url) => {
    const directives = new Set();
    const all = new Promise((resolve) => document.addEventListener("securitypolicyviolation", (e) => directives.add(e.effectiveDirective).size === 4 && resolve()));
    new Image().src = url;
    navigator.sendBeacon(url, "text");
    new Worker(url).onerror = (event) => event.preventDefault();
    document.body.appendChild(Object.assign(document.createElement("form"), { action: url })).submit();
    await all;
    return [...directives].sort();
  }, address);
  assert.deepEqual(refusals, ["connect-src", "form-action", "img-src", "worker-src"]);
  assert.deepEqual(host.log, []);
});

test("it works offline after a visit, and picks up a newly published model", async (t) => {
  const dir = exportSite();
  const host = await publish(t, dir);
  host.headers = { "cache-control": "max-age=86400" };
  const page = await visit(t, host.url);
  await labelsFile(page);
  await page.waitForSelector("#offline");
  await page.evaluate(() => navigator.serviceWorker.ready);
  const revisit = async (wanted) => {
    await page.goto("about:blank");
    await page.goto(host.url);
    await page.waitForSelector(wanted);
  };

  // An update that fails half way must not cost the copy that works.
  exportSite(dir, fixture("hostile.safetensors"));
  host.alter = (path, body) => (path.includes("model") ? Promise.reject() : body);
  await revisit("#outage");
  host.alter = () => Promise.reject();
  await revisit("#model:has-text('4 labels')");
  await labelsReport(page);

  host.alter = (_, body) => body;
  await revisit("footer:has(#offline) #model:has-text('3 labels')");
  const kept = await page.evaluate(async () => (await (await caches.open((await caches.keys())[0])).keys()).map(({ url }) => url));
  assert.equal(kept.filter((url) => url.includes("/model-")).length, 1);

  host.close();
  await (await page.context().newCDPSession(page)).send("Network.clearBrowserCache");
  await revisit("#model:has-text('3 labels')");
  await labelsFile(page);
});

test("without a service worker, as over plain HTTP, a new model is still picked up", async (t) => {
  const dir = exportSite();
  const host = await publish(t, dir);
  host.headers = { "cache-control": "max-age=86400" };
  const page = await newPage(t);
  await page.addInitScript(() => delete Navigator.prototype.serviceWorker);
  await page.goto(host.url);
  await page.waitForSelector("#model");
  exportSite(dir, fixture("hostile.safetensors"));
  await page.goto("about:blank");
  await page.goto(host.url, { waitUntil: "commit" });
  await page.waitForSelector("#model:has-text('3 labels')");
  assert.equal(await page.locator("#offline").count(), 0);
});

test("loading shows progress; a failed download and a damaged model can be retried, with the text kept", async (t) => {
  const host = await publish(t);
  const page = await newPage(t);
  const spoil = (asset, how) => (host.alter = (path, body) => (path.startsWith(`assets/${asset}-`) ? how(body) : body));

  let refuse;
  const held = new Promise((_, reject) => (refuse = reject));
  host.alter = (path, body) => (path.startsWith("assets/page-") ? Promise.reject() : path.startsWith("assets/model-") ? held : body);
  await page.goto(host.url);
  await page.waitForSelector("#trouble :text('could not start')");
  spoil("model", () => held);
  await page.click("#retry");
  await page.waitForSelector("#loading progress");
  await paste(page, reportText);
  refuse();
  await page.waitForSelector('#outage[data-cause="download"]');

  spoil("model", (body) => Buffer.from(body).fill(0, 5000, 5010));
  await page.click("#outage button");
  await page.waitForSelector('#outage[data-cause="damaged"]');
  spoil("model", (body) => body);
  await page.click("#outage button");
  await settled(page);
  assert.deepEqual(await rows(page), report);

  spoil("sheet", () => Promise.reject());
  await drop(page, "reports.csv", longTable(3));
  await page.waitForSelector('#file-failure[data-cause="download"]');
  spoil("sheet", (body) => body);
  await page.click("#file-failure button");
  await page.waitForSelector('#job[data-state="done"]');
});

test("a bad model from disk leaves the good one, and a stopped engine restarts with the corrections kept", async (t) => {
  const page = await visit(t, (await publish(t)).url);
  const cut = join(folder(), "cut.safetensors");
  writeFileSync(cut, readFileSync(model).subarray(0, -100));
  await openModel(page, cut);
  await page.waitForSelector('#notice[data-cause="damaged"]:has-text("cut.safetensors")');
  await labelsReport(page);
  await page.click("#row-0 .pill:has-text('措置')", { modifiers: ["Shift"] });

  for (const worker of await engines(page)) {
    await worker.evaluate(() => {
      self.onmessage = () => {
        throw new Error("stopped on purpose");
      };
    });
  }
  await paste(page, `${reportText}弁を交換した。`);
  await page.waitForSelector('#outage[data-cause="stopped"]');
  await page.click("#outage button");
  await settled(page);
  const shown = await rows(page);
  assert.deepEqual([shown.length, shown[0].labels], [5, ["措置"]]);
});

test("the single file does everything from file://, alone and offline", async (t) => {
  const file = join(folder(), "仕分け #1.html");
  copyFileSync(join(site, "shiwake.html"), file);
  const page = await visit(t, pathToFileURL(file).href, { offline: true });
  await labelsReport(page);
  await page.click("#confirm");
  await page.reload();
  await page.waitForSelector("#tab-2 .count:text('1')");
  await labelsFile(page);
});
