// Opens the page when the network cannot. The download worker fills the cache.

const worker = /** @type {any} */ (self); // TypeScript cannot check a page and a service worker together
const site = worker.registration.scope;

/** How long a server may stay silent before the stored page is shown instead. */
const patience = 3000;

worker.addEventListener("install", () => worker.skipWaiting());

worker.addEventListener("fetch", (/** @type {{request: Request, respondWith: (r: Promise<Response>) => void}} */ event) => {
  const [address] = event.request.url.split(/[?#]/);
  if (event.request.mode === "navigate" && [site, `${site}index.html`].includes(address)) event.respondWith(page(event.request));
});

/**
 * The server is asked first, so that a newly published model is picked up.
 * @param {Request} request
 */
async function page(request) {
  const fresh = fetch(request, { cache: "no-cache" });
  const stored = await caches.match(site, { cacheName: `shiwake ${site}` });
  if (!stored) return fresh;
  /** @type {Promise<Response>} */
  const late = new Promise((resolve) => setTimeout(resolve, patience, stored));
  return Promise.race([late, fresh.then((response) => (response.status < 500 ? response : stored)).catch(() => stored)]);
}

export {};
