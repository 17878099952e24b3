// What the page's tests and its benchmark share: the trainer, a dumb static host and a few gestures.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join, resolve } from "node:path";
import { root } from "../../wasm/test/chromium.js";

/** @import { Page } from "playwright-core" */

if (!process.env.MODEL) throw new Error("Set MODEL to a sentence model, as `make test-page` does.");
export const model = resolve(process.env.MODEL);

/** @param {string} name */
export const fixture = (name) => join(root, "build/page/fixtures", name);

const program = join(root, "bin/trainer");

/**
 * @param {string[]} args
 * @param {string} [input]
 */
export const trainer = (args, input) => execFileSync(program, args, { input, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 });

/** Runs `trainer serve` on a free port. */
export async function serveModel() {
  const server = spawn(program, ["serve", "--model", model, "--addr", "127.0.0.1:0"], { stdio: ["ignore", "pipe", "pipe"] });
  let log = "";
  server.stderr.on("data", (text) => (log += text));
  const ended = once(server, "close");
  const [line] = await Promise.race([once(server.stdout, "data"), ended.then(() => [])]);
  if (!line) throw new Error(log);
  return { url: String(line).trim(), close: () => (server.kill(), ended) };
}

/**
 * Serves a folder under a sub-path, with no compression and no header but the page's type.
 * @param {string} folder
 */
export async function staticHost(folder) {
  const base = "/some/sub path/";
  const host = {
    url: "",
    /** @type {{path: string, bytes: number}[]} every request that reached the server */
    log: [],
    /** @type {(path: string, body: Buffer) => Buffer | Promise<Buffer>} may spoil an answer, or throw to refuse it */
    alter: (_, body) => body,
    /** @type {Record<string, string>} */
    headers: {},
    close: () => server.close().closeAllConnections(),
  };
  const server = createServer(async (request, response) => {
    const path = decodeURIComponent(new URL(request.url ?? "", "http://localhost").pathname).replace(base, "") || "index.html";
    const entry = { path, bytes: 0 };
    host.log.push(entry);
    try {
      const body = await host.alter(path, await readFile(join(folder, path)));
      entry.bytes = body.length;
      const type = { html: "text/html", js: "text/javascript" }[path.split(".").at(-1) ?? ""];
      response.writeHead(200, { ...host.headers, ...(type && { "content-type": type }) }).end(body);
    } catch {
      response.writeHead(503).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  host.url = encodeURI(`http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}${base}`);
  return host;
}

/**
 * Replaces the text through the clipboard.
 * @param {Page} page
 * @param {string} text
 */
export async function paste(page, text) {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.focus("#text");
  await page.evaluate((content) => navigator.clipboard.writeText(content), text);
  await page.keyboard.press("Control+A");
  await page.keyboard.press("Control+V");
}

/** @param {Page} page */
export const settled = (page) => page.waitForSelector('[data-settled="true"]');

/**
 * Drops a file on the page.
 * @param {Page} page
 * @param {string} name
 * @param {string | Buffer} content
 */
export async function drop(page, name, content) {
  const dataTransfer = await page.evaluateHandle(
    ([fileName, base64]) => {
      const text = atob(base64);
      const bytes = new Uint8Array(text.length);
      for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
      const transfer = new DataTransfer();
      transfer.items.add(new File([bytes], fileName));
      return transfer;
    },
    [name, Buffer.from(content).toString("base64")],
  );
  await page.dispatchEvent("main", "dragenter", { dataTransfer });
  await page.dispatchEvent("main", "drop", { dataTransfer });
}

/**
 * Clicks a button and returns the file that it downloads.
 * @param {Page} page
 * @param {string} button
 */
export async function download(page, button) {
  const [file] = await Promise.all([page.waitForEvent("download"), page.click(button)]);
  return { name: file.suggestedFilename(), content: await readFile(await file.path()) };
}

/** @param {number} i */
const numbered = (i) => `${i}号機のポンプから異音が発生し、振動高の警報が発報したため運転を停止した。`;

/** A megabyte of text in which no sentence comes twice. */
export function megabyte() {
  const lines = [];
  for (let size = 0; size < 1 << 20; size += Buffer.byteLength(lines[lines.length - 1])) lines.push(`${numbered(lines.length)}\n`);
  return { text: lines.join(""), sentences: lines.length };
}

/** @param {number} rows */
export const longTable = (rows) => `番号,本文\n${Array.from({ length: rows }, (_, i) => `${i},${numbered(i)}\n`).join("")}`;
