// Starts Chromium and serves files to it, for every browser test and benchmark in the project.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { chromium } from "playwright-core";

export const root = join(import.meta.dirname, "../..");

/** @param {import("playwright-core").LaunchOptions} [options] */
export function launchChromium(options = {}) {
  const executablePath = execFileSync(join(root, "scripts/browser.sh"), { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] }).trim();
  return chromium.launch({ executablePath, ...options, args: ["--disable-gpu", "--disable-quic", ...(options.args ?? [])] });
}

/** @type {Record<string, string>} */
const types = { ".html": "text/html", ".js": "text/javascript", ".mjs": "text/javascript", ".wasm": "application/wasm" };

/**
 * Serves folders on loopback, and an empty page at "/".
 * @param {Record<string, string>} folders by the first segment of the path
 * @param {Record<string, string>} [headers]
 */
export async function serve(folders, headers = {}) {
  const server = createServer(async (request, response) => {
    const [, first, ...rest] = new URL(request.url ?? "/", "http://localhost").pathname.split("/");
    try {
      const body = first ? await readFile(join(folders[first], ...rest)) : Buffer.from("<!doctype html><title>Test</title>");
      const type = types[first ? extname(rest.join("/")) : ".html"] ?? "application/octet-stream";
      response.writeHead(200, { "content-type": type, "content-length": body.length, ...headers }).end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { origin: `http://127.0.0.1:${port}`, close: () => server.close().closeAllConnections() };
}
