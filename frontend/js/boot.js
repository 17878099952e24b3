// Starts the downloads, takes the network away from the page, and runs the Go program.
import { startWorker } from "./calls.js";
import { startProgram } from "./program.js";

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

const published = element("manifest").textContent;
/** @type {import("./download-worker.js").Manifest} */
const manifest = JSON.parse(published);
const singleFile = document.querySelector("[data-part]") !== null;
// Taken before there is any text in the page.
const html = singleFile ? "" : `<!doctype html>${document.documentElement.outerHTML}`;
const essential = ["page", "engine", "engineWorker", "model"];

const language = navigator.languages.find((tag) => /^(ja|en)\b/.test(tag));
document.documentElement.lang = language?.startsWith("ja") ? "ja" : "en";

/** @type {Record<string, number>} */
const loaded = {};
const total = essential.flatMap((name) => manifest[name]).reduce((sum, part) => sum + part.size, 0);
const downloads = startWorker(element("download-worker").textContent, "download");
downloads.onNews = (news) => {
  loaded[news.name] = news.loaded;
  const fraction = essential.reduce((sum, name) => sum + (loaded[name] ?? 0), 0) / total;
  document.getElementById("splash-progress")?.setAttribute("value", String(fraction));
  host.onProgress(fraction);
};

/** @type {Map<string, Promise<Blob>>} */
const assets = new Map();

/** What frontend/browser calls. */
const host = {
  startWorker,
  /** @type {(fraction: number) => void} */
  onProgress: () => {},

  /** @param {string} name */
  asset(name) {
    let asset = assets.get(name);
    if (!asset) {
      const embedded = singleFile ? manifest[name].map(({ file }) => element(file).textContent) : undefined;
      asset = downloads.call("asset", name, embedded);
      asset.catch(() => assets.delete(name));
      assets.set(name, asset);
    }
    return asset;
  },

  keepOffline: async () => singleFile || (hasServiceWorker && downloads.call("keep", html, essential)),
};

let hasServiceWorker = false;

async function prepare() {
  await downloads.call("open", manifest, new URL(".", location.href).href);
  for (const name of essential) host.asset(name);
  if (!singleFile) {
    if (await isOutdated()) location.reload();
    // Browsers refuse this over plain HTTP and where storage is forbidden; the page then says that it needs the network.
    hasServiceWorker = Boolean(await navigator.serviceWorker?.register("service-worker.js").catch(() => undefined));
  }
  // Policies add up and cannot be withdrawn. From here on neither the page nor a worker that it
  // starts can make a request, even to its own server.
  const content = "connect-src 'none'; worker-src blob:";
  document.head.append(Object.assign(document.createElement("meta"), { httpEquiv: "Content-Security-Policy", content }));
}

/** Without a service worker, a browser may show its stored copy for days and never ask the server. */
async function isOutdated() {
  const [visit] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  if (navigator.serviceWorker?.controller || visit.type === "reload" || visit.transferSize > 0) return false;
  const response = await fetch(location.href, { cache: "no-cache" }).catch(() => undefined);
  return response?.ok && !(await response.text()).includes(published);
}

const prepared = prepare();

/** Returns only by failing, since the Go program never ends of its own accord. */
async function run() {
  element("trouble").hidden = true;
  try {
    await prepared;
    await (await startProgram(await host.asset("page"))).ended;
    element("retry").hidden = true; // a reload would lose the text, which can still be copied
    element("trouble").dataset.cause = "crash";
  } catch (/** @type {any} */ error) {
    element("trouble").dataset.cause = "start";
    element("trouble-detail").textContent = error.message;
  }
  element("trouble").hidden = false;
}

// vugu passes its DOM script to eval. That script is in the page already, so that one call is
// swallowed and the policy need not allow eval.
const evaluate = Reflect.get(window, "eval");
Object.assign(window, {
  shiwake: host,
  eval: (/** @type {string} */ source) => (String(source).includes("vuguGetRenderArray") ? undefined : evaluate(source)),
});
element("retry").onclick = run;
run();
