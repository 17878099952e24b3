// The only code that can reach the network. It fetches and unpacks the site's own files, by name,
// keeps them for offline use, and is never given any text.
import { answer, Failure } from "./calls.js";

/** @typedef {Record<string, {file: string, size: number}[]>} Manifest the gzipped parts of each asset */

/** A download that brings nothing for this long has failed. */
const patience = 30_000;

/** @type {Manifest} */
let manifest;
let site = "";
/** @type {Cache | undefined} absent over plain HTTP, from a file, and where storage is forbidden */
let cache;

answer({
  /**
   * @param {Manifest} assets
   * @param {string} address
   */
  async open(assets, address) {
    [manifest, site] = [assets, address];
    if (site.startsWith("http")) cache = await self.caches?.open(`shiwake ${site}`).catch(() => undefined);
  },

  asset,

  /**
   * Makes this version of the site the one that opens offline, once all that it needs is stored.
   * @param {string} html
   * @param {string[]} essential
   */
  async keep(html, essential) {
    if (!cache) return false;
    /** @param {string} name */
    const addresses = (name) => manifest[name].map(({ file }) => site + file);
    const stored = (await cache.keys()).map(({ url }) => url);
    if (!essential.flatMap(addresses).every((address) => stored.includes(address))) return false;
    await cache.put(site, new Response(html, { headers: { "content-type": "text/html; charset=utf-8" } }));

    // Whoever could open files or adapt offline before an update still can.
    const used = (/** @type {string} */ name) => !essential.includes(name) && stored.some((address) => address.startsWith(`${site}assets/${name}-`));
    await Promise.all(Object.keys(manifest).filter(used).map((name) => asset(name)));
    const current = [site, ...Object.keys(manifest).flatMap(addresses)];
    for (const address of stored) if (!current.includes(address)) await cache.delete(address);
    return true;
  },
});

/**
 * @param {string} name
 * @param {string[]} [embedded] each part in base64, in the single-file page
 */
async function asset(name, embedded) {
  const unpacked = [];
  let loaded = 0;
  /** @param {number} bytes */
  const advance = (bytes) => self.postMessage({ name, loaded: (loaded += bytes) });
  for (const [index, { file, size }] of manifest[name].entries()) {
    const address = site + file;
    const local = embedded ? decode(embedded[index]) : await (await cache?.match(address))?.blob();
    if (local) advance(size);
    const packed = local ?? (await download(address, advance));
    try {
      // gzip's checksum catches a part that was cut short or altered, or an error page in its place.
      unpacked.push(await new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).blob());
    } catch {
      await cache?.delete(address);
      throw new Failure(name === "model" ? "damaged" : "download", file);
    }
    // With a full disk the page still works, and keep() says that it will not offline.
    if (!local) await cache?.put(address, new Response(packed)).catch(() => undefined);
  }
  return new Blob(unpacked);
}

/** @type {Set<string>} */
const tried = new Set();

/**
 * @param {string} address
 * @param {(bytes: number) => void} advance
 */
async function download(address, advance) {
  const stall = new AbortController();
  const wait = () => setTimeout(() => stall.abort(), patience);
  let timer = wait();
  try {
    // A second try must not be answered with the same bad bytes by the browser's own cache.
    const mode = tried.has(address) ? "reload" : "default";
    tried.add(address);
    const response = await fetch(address, { signal: stall.signal, cache: mode });
    if (!response.ok || !response.body) throw new Error(`HTTP ${response.status}`);
    const chunks = [];
    const reader = response.body.getReader();
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      clearTimeout(timer);
      timer = wait();
      chunks.push(next.value);
      advance(next.value.length);
    }
    return new Blob(chunks);
  } catch (/** @type {any} */ error) {
    throw new Failure("download", `${address}: ${error.message}`);
  } finally {
    clearTimeout(timer);
  }
}

/** @param {string} base64 */
function decode(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Blob([bytes]);
}
