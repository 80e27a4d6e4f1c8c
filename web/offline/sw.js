// Keeps one whole release for use offline. scripts/package.sh puts RELEASE and FILES above this text.
const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
// Several copies of the app may share a host, and so its caches.
const prefix = `reprise ${scope} `;
const own = prefix + RELEASE;

// A student's page registers this script as sw.js?student, and never starts the larger workers.
const isStudent = worker.location.search === "?student";
const requiredFiles = FILES.filter((name) => !(isStudent && /^worker-(home|full|workbooks|labelled)[._]/.test(name)));

/** Fetches this release's HTML. Some hosts have no directory index, and others serve only the directory's URL. */
async function fetchPage() {
  for (const name of ["index.html", ""]) {
    const html = await fetch(`${scope}${name}?${RELEASE}`, { cache: "reload" }).then(
      (response) => response.text(),
      () => "",
    );
    if (html.includes(`${RELEASE}/boot.js`)) {
      return new Response(html, { headers: { "Content-Type": "text/html; charset=utf-8" } });
    }
  }
  throw new Error(`The host does not serve the page of release ${RELEASE}.`);
}

/** @param {string} url */
function readCache(url) {
  return caches.match(url, { cacheName: own });
}

/** Stores every required file that the cache lacks, or rejects and stores none. */
async function fillCache() {
  const missingUrls = [];
  for (const name of requiredFiles) {
    const url = `${scope}${RELEASE}/${name}`;
    if (!(await readCache(url))) missingUrls.push(url);
  }
  // This precedes caches.open(), so that a superseded release never creates a cache after its successor's.
  const page = (await readCache(scope)) ? null : await fetchPage();
  const cache = await caches.open(own);
  await cache.addAll(missingUrls);
  if (page) await cache.put(scope, page);
}

/** If this rejects, the previous release stays active. */
async function install() {
  await fillCache();
  await worker.skipWaiting();
}

/** An open tab may still run an older release, and fetch the rest of it later. */
async function dropOlderReleases() {
  const tabs = await worker.clients.matchAll();
  if (tabs.length > 1 || worker.registration.installing) return;
  const names = await caches.keys();
  const older = names.slice(0, Math.max(0, names.indexOf(own))).filter((name) => name.startsWith(prefix));
  await Promise.all(older.map((name) => caches.delete(name)));
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));
// A refill fails offline, and the next page load requests another.
worker.addEventListener("message", (event) => event.waitUntil(fillCache().catch(() => {})));
worker.addEventListener("fetch", (event) => {
  const path = event.request.url.split(/[?#]/)[0];
  const isPage = event.request.mode === "navigate" && (path === scope || path === `${scope}index.html`);
  // Every other file has its release in its path, so whichever cache holds it holds the right one.
  const kept = isPage ? readCache(scope) : caches.match(event.request);
  event.respondWith(kept.then((response) => response ?? fetch(event.request)));
  if (isPage) event.waitUntil(dropOlderReleases());
});
