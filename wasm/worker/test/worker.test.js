// The exported worker in real workerd, beside `trainer classify` and `trainer serve`.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { crowd, difference, largestRequests, tolerance } from "./crowd.js";
import { classifyNatively, exportWorker, newFolder, root, startServe, startWorker } from "./servers.js";

const model = process.env.MODEL;
const key = "a key, with a comma";
const app = "https://app.example";
const report = "極秘のポンプが止まった。😀軸受が摩耗していた。\n新品に交換した。";
const plain = { "content-type": "text/plain" };
const entry = join(import.meta.dirname, "probe.js");
const project = exportWorker(model, "--allow-origin", app);

let worker, serve;
before(async () => {
  serve = await startServe(model, { key, options: ["--allow-origin", app] });
  worker = await startWorker(project, { key, entry });
});
after(() => Promise.all([worker?.close(), serve?.close()]));

async function startOwn(t, folder, options) {
  const own = await startWorker(folder, options);
  t.after(own.close);
  return own;
}

const probe = async (server) => (await server.send({ path: "/probe" })).json;
const classify = (server, headers) => server.send({ body: { text: report }, headers });

function assertRefused({ status, json }, wanted, code) {
  assert.deepEqual([status, json.error?.code], [wanted, code]);
}

const [expected] = classifyNatively(model, [report]);
function assertRight({ status, json }) {
  assert.equal(status, 200, JSON.stringify(json));
  assert.ok(difference(json.results[0], expected) <= tolerance);
}

test("gives the scores of trainer classify", async () => {
  const rows = readFileSync(join(root, "weights/corpus/factories.jsonl"), "utf8").trim().split("\n");
  const texts = [report, ...rows.map((row) => JSON.parse(row).text)];
  const wanted = classifyNatively(model, texts);
  const { results } = (await worker.send({ body: { texts } })).json;
  assert.equal(results.length, texts.length);
  for (const [i, result] of results.entries()) assert.ok(difference(result, wanted[i]) <= tolerance, texts[i]);
  assert.equal(difference(results[1], wanted[2]), Infinity, "the comparison can fail");
});

// The handler's own tests hold its answers to the OpenAPI description. This holds the worker to the handler.
test("answers as trainer serve does", async () => {
  const calls = [
    [200, { body: { texts: [report, ""], threshold: 0.1, noSplit: true } }],
    [200, { path: "/v1/classify?threshold=0", body: report, headers: plain }],
    [200, { body: report, headers: { ...plain, "transfer-encoding": "chunked" } }],
    [200, { method: "POST", body: "", headers: plain }],
    [200, { path: "/v1/explain", body: { text: report, label: "原因" } }],
    ...["/v1/model", "/healthz", "/openapi.json"].map((path) => [200, { path }]),
    [200, { method: "HEAD", path: "/healthz" }],
    [200, { body: { text: report }, headers: { origin: app } }],
    [204, { method: "OPTIONS", headers: { origin: app, "access-control-request-method": "POST", authorization: undefined } }],
    [403, { body: report, headers: { ...plain, origin: "https://other.example" } }],
    [400, { body: "{" }],
    [400, { body: Buffer.from([0x92, 0xe2]), headers: plain }],
    [401, { body: { text: report }, headers: { authorization: "Bearer a key" } }],
    [401, { path: "/v1/model", headers: { authorization: undefined } }],
    [404, { path: "/" }],
    [405, { method: "DELETE" }],
    [413, { body: { texts: Array(1001).fill("") } }],
    [415, { body: report, headers: { "content-type": "text/html" } }],
  ];
  const named = ["content-type", "cache-control", "allow", "www-authenticate", "access-control-allow-origin", "access-control-allow-headers"];
  const rounded = (json) => JSON.stringify(json, (_, value) => (typeof value === "number" ? value.toFixed(3) : value));
  const essence = ({ status, headers, json }) => [status, named.map((name) => headers[name]), rounded(json)];
  for (const [status, call] of calls) {
    const reply = await worker.send(call);
    assert.equal(reply.status, status, JSON.stringify([call, reply.json]).slice(0, 500));
    assert.deepEqual(essence(reply), essence(await serve.send(call)));
  }
});

test("refuses a large body before it has arrived", async () => {
  for (const [headers, size] of [[{ "content-length": "100000000" }, 10], [{}, (256 << 10) + 1]]) {
    const { outgoing, reply } = worker.open({ method: "POST", headers });
    outgoing.write(Buffer.alloc(size, " "));
    assertRefused(await reply, 413, "too-large");
    outgoing.destroy();
  }
});

const parts = readdirSync(join(project, "model")).flatMap((name) => [`/${name}`, `/model/${name}`]);

test("never gives out the model", async () => {
  for (const path of parts) {
    assertRefused(await worker.send({ path }), 404, "not-found");
    assertRefused(await worker.send({ path, headers: { authorization: undefined, "sec-fetch-mode": "navigate" } }), 401, "no-key");
  }
});

test("answers nobody while the key is unset", async (t) => {
  const closed = await startOwn(t, project);
  for (const authorization of [undefined, "Bearer ", "Bearer undefined"]) {
    assertRefused(await classify(closed, { authorization }), 401, "closed");
    for (const path of ["/healthz", "/v1/model", "/openapi.json", ...parts]) assertRefused(await closed.send({ path, headers: { authorization } }), 401, "closed");
  }
});

test("follows a change of the key in a running isolate", async () => {
  assertRefused(await classify(worker, { "x-secret": "new" }), 401, "wrong-key");
  assertRight(await classify(worker, { "x-secret": "new", authorization: "Bearer new" }));
  assertRight(await classify(worker));
});

test("wrangler builds a public worker, which answers everybody and keeps the model", async (t) => {
  const folder = exportWorker(model, "--public");
  const built = newFolder();
  execFileSync(join(root, "node_modules/.bin/wrangler"), ["deploy", "--dry-run", "--outdir", built], { cwd: folder, stdio: "pipe" });
  for (const name of readdirSync(built).filter((name) => /\.(js|wasm)$/.test(name))) {
    writeFileSync(join(folder, "src", name), readFileSync(join(built, name)));
  }
  const open = await startOwn(t, folder);
  assertRight(await classify(open));
  assertRefused(await classify(open, { origin: app }), 403, "origin");
  for (const path of parts) assertRefused(await open.send({ path }), 404, "not-found");
});

test("joins a model that is in several parts", async (t) => {
  const folder = exportWorker(model);
  const file = readFileSync(model);
  const cuts = [0, 1, 50_001, file.length];
  const pieces = cuts.slice(1).map((end, i) => {
    writeFileSync(join(folder, "model", `${i}.bin`), file.subarray(cuts[i], end));
    return { name: `${i}.bin`, size: end - cuts[i] };
  });
  const { default: settings } = await import(join(folder, "src/settings.js"));
  writeFileSync(join(folder, "src/settings.js"), `export default ${JSON.stringify({ ...settings, parts: pieces })};`);
  assertRight(await classify(await startOwn(t, folder, { key })));
});

test("a dead engine costs one request, and the log has no text", async (t) => {
  const own = await startOwn(t, project, { key, entry });
  for (const fault of ["missing", "short", "damaged"]) assertRefused(await classify(own, { "x-fault": fault }), 500, "internal");
  for (const fault of ["trap", "panic"]) {
    assertRight(await classify(own));
    const { engines } = await probe(own);
    const failed = await classify(own, { "x-fault": fault, origin: app });
    assertRefused(failed, 500, "internal");
    assert.equal(failed.headers["access-control-allow-origin"], app);
    for (const reply of await Promise.all([classify(own), classify(own), classify(own)])) assertRight(reply);
    assert.equal((await probe(own)).engines, engines + 1);
  }
  for (const cause of [/is missing/, /cut short/, /checksum/, /out of bounds/, /panic: .*bridge\.go:\d+/]) assert.match(own.log(), cause);
  assert.doesNotMatch(own.log(), /極秘|with a comma|0x[0-9a-f]/, "no text, key or memory");
});

test("loads once, even when the client that started the load leaves", async (t) => {
  const own = await startOwn(t, project, { key, entry });
  const first = own.open({ path: "/healthz", headers: { "x-fault": "slow" } });
  first.reply.catch(() => {});
  first.outgoing.end();
  while ((await probe(own)).engines === 0) await sleep(5);
  const others = Array.from({ length: 16 }, () => classify(own));
  first.outgoing.destroy();
  for (const reply of await Promise.all(others)) assertRight(reply);
  assert.equal((await probe(own)).engines, 1);
});

const flawless = { right: 900, refused: 72, abandoned: 28, wrong: 0, misdelivered: 0, serverErrors: 0 };

test("the worker serves a crowd and the largest requests with one engine, in bounded memory", async () => {
  assert.deepEqual((await crowd(worker, model, 1000)).counts, flawless);
  for (const [name, call] of Object.entries(await largestRequests(worker, report))) assert.equal((await worker.send(call)).status, 200, name);
  const { engines, memoryBytes } = await probe(worker);
  assert.equal(engines, 1);
  assert.ok(memoryBytes < 32e6, `${memoryBytes} bytes`);
  assert.doesNotMatch(worker.log(), /極秘|号機|engine failed/);
});

test("without a key, trainer serve has the page beside the API", async (t) => {
  const local = await startServe(model);
  t.after(local.close);
  assert.match((await local.send({ path: "/" })).json, /<!doctype html>/i);
  assertRight(await classify(local));
  assertRefused(await classify(local, { host: "other.example" }), 403, "host");
  assertRefused(await classify(local, { origin: app }), 403, "origin");
  assertRefused(await local.send({ path: "/v1/elsewhere" }), 404, "not-found");
});

test("trainer serve serves a crowd, and drains on SIGTERM", async () => {
  assert.deepEqual((await crowd(serve, model, 1000)).counts, flawless);

  const { outgoing, reply } = serve.open({ method: "POST", headers: { ...plain, expect: "100-continue" } });
  await new Promise((reading) => outgoing.on("continue", reading));
  serve.child.kill("SIGTERM");
  while (!serve.log().includes("Stopping")) await sleep(5);
  outgoing.end(report);
  assertRight(await reply);
  assert.deepEqual(await serve.ended, [0, null]);
  assert.doesNotMatch(serve.log(), /極秘|号機|with a comma/);
});
