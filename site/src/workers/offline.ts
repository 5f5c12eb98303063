// The service worker. It keeps one whole release, so that the playground opens offline.

export {};

declare const self: ServiceWorkerGlobalScope;
/** A hash of every file in FILES. */
declare const RELEASE: string;
declare const FILES: string[];

const scope = self.registration.scope;
// Several copies of the site may share an origin.
const family = `wavecheck ${scope} `;
const cacheName = family + RELEASE;
/** How long a slow network may hold up a page that we have a copy of. */
const patience = 3000;

const isHashed = (path: string) => path.startsWith("assets/");

async function install(): Promise<void> {
  const cache = await caches.open(cacheName);
  // addAll stores all or nothing, so a half-published release never replaces a whole one.
  await cache.addAll(
    FILES.map((path) => new Request(scope + path, { cache: isHashed(path) ? "default" : "no-cache" })),
  );
  await self.skipWaiting();
}

async function activate(): Promise<void> {
  const older = (await caches.keys()).filter((name) => name.startsWith(family) && name !== cacheName);
  await Promise.all(older.map((name) => caches.delete(name)));
  await self.clients.claim();
}

async function stored(path: string): Promise<Response | undefined> {
  const response = await caches.match(scope + path, { cacheName, ignoreVary: true });
  // Some hosts redirect index.html to its folder, and browsers refuse a redirected answer to a navigation.
  return response?.redirected ? new Response(response.body, response) : response;
}

/** Pages come from the network when it answers. Each names its assets by hash, so releases never mix. */
async function respond(request: Request, path: string): Promise<Response> {
  const copy = await stored(path);
  if (!copy) return fetch(request);
  if (isHashed(path)) return copy;
  const fresh = fetch(request, { cache: "no-cache" }).then(
    (response) => (response.status >= 500 ? copy : response),
    () => copy,
  );
  return Promise.race([fresh, new Promise<Response>((resolve) => setTimeout(resolve, patience, copy))]);
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(activate()));
self.addEventListener("fetch", (event) => {
  const address = event.request.url.replace(/[?#].*/, "").replace(/\/$/, "/index.html");
  const path = address.slice(scope.length);
  if (event.request.method === "GET" && address.startsWith(scope) && FILES.includes(path)) {
    event.respondWith(respond(event.request, path));
  }
});
