// Loads the page's wasm, starts workers for it, and sets up working offline. Everything else is Rust.
(() => {
  const script = /** @type {HTMLScriptElement} */ (document.currentScript);
  const isSingleFile = !script.src;
  const isRelease = "release" in script.dataset;

  /**
   * Resolves `path` against `base`, without the credentials that fetch() and policies reject.
   * @param {string} path
   * @param {string} base
   * @returns {URL}
   */
  function resolveUrl(path, base) {
    return Object.assign(new URL(path, base), { username: "", password: "" });
  }

  /**
   * One of the app's files: beside this script or, in the single file, packed into an element.
   * @param {string} name
   * @returns {Promise<Response>}
   */
  async function loadFile(name) {
    if (isSingleFile) {
      const text = atob(document.getElementById(name)?.textContent ?? "");
      const packed = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
      return new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip")));
    }
    const response = await fetch(resolveUrl(name, script.src));
    if (!response.ok) throw new Error(`${name} could not be fetched (${response.status})`);
    return response;
  }

  /**
   * Compiles during the download. That needs a media type that not every static host sends, so it is set here.
   * @param {string} name
   * @returns {Promise<WebAssembly.Module>}
   */
  async function compileModule(name) {
    const { body } = await loadFile(`${name}_bg.wasm`);
    return WebAssembly.compileStreaming(new Response(body, { headers: { "Content-Type": "application/wasm" } }));
  }

  /**
   * A worker's script and module, which are kept so that a restart is quick, and a thread that awaits the module.
   * @typedef {{ source: Promise<string>, module: Promise<WebAssembly.Module>, thread?: Promise<Worker> }} PreparedWorker
   */

  /** @type {Map<string, PreparedWorker>} */
  const workers = new Map();

  /**
   * @param {string} name
   * @returns {Promise<string>}
   */
  async function createWorkerUrl(name) {
    const start = "\nonmessage = (event) => wasm_bindgen.initSync({ module: event.data });";
    const glue = await (await loadFile(`${name}.js`)).text();
    return URL.createObjectURL(new Blob([glue, start], { type: "text/javascript" }));
  }

  /** @type {WeakSet<Worker>} */
  const failedThreads = new WeakSet();

  /**
   * @param {string} source
   * @param {string} name
   * @returns {Worker}
   */
  function startThread(source, name) {
    const thread = new Worker(source, { name });
    // The page adds its own handler only once the module has compiled.
    thread.onerror = () => failedThreads.add(thread);
    return thread;
  }

  /**
   * @param {string} requestedName
   * @returns {PreparedWorker}
   */
  function loadWorker(requestedName) {
    const name = isSingleFile ? "worker-labelled" : requestedName;
    const prepared = workers.get(name) ?? { source: createWorkerUrl(name), module: compileModule(name) };
    workers.set(name, prepared);
    Promise.all([prepared.source, prepared.module]).catch(() => workers.delete(name));
    return prepared;
  }

  /**
   * Starts a worker's thread while its module compiles.
   * @param {string} name
   * @returns {PreparedWorker}
   */
  function prepareWorker(name) {
    const prepared = loadWorker(name);
    prepared.thread ??= prepared.source.then((source) => startThread(source, name));
    // `spawnWorker` reports the failure, if this worker is needed.
    prepared.thread.catch(() => {});
    return prepared;
  }

  /** @param {string} message */
  function showError(message) {
    const status = document.getElementById("loading-status");
    status?.replaceChildren(message);
    status?.setAttribute("role", "alert");
    status?.parentElement?.setAttribute("data-state", "invalid");
    status?.parentElement?.setAttribute("data-run", "1");
  }

  /** A policy written at build time can name only the host. This one narrows it to the directory. */
  function confineToDirectory() {
    // The syntax of policies has no way to name other hosts, such as IPv6 addresses.
    if (!/^[a-z0-9.-]+$/.test(location.hostname)) return;
    const directory = resolveUrl(".", location.href).href.replace(/[;,'|^[\]]/g, escape);
    const policy = document.createElement("meta");
    policy.httpEquiv = "Content-Security-Policy";
    policy.content = `default-src ${directory} blob: data: 'wasm-unsafe-eval'`;
    document.head.append(policy);
  }

  function offerUpdate() {
    const button = document.createElement("button");
    button.className = "update primary";
    button.textContent = "A new release is ready. Reload";
    button.onclick = () => location.reload();
    (document.querySelector(".top-bar") ?? document.body).append(button);
  }

  /**
   * Registers the service worker at `path`, and has an active one restore any files evicted from its cache.
   * @param {string} path
   */
  async function registerServiceWorker(path) {
    const url = resolveUrl(path, location.href);
    const registration = await navigator.serviceWorker.register(url, { updateViaCache: "none" });
    // In Chromium, a message that reaches a worker while it is being replaced leaves its successor waiting.
    if (!registration.installing && !registration.waiting) registration.active?.postMessage("refill");
  }

  /** Stores the release once the first result is up. A student's page stores only the files that it uses. */
  function enableOfflineUse() {
    const { controller } = navigator.serviceWorker;
    const hasFullWorker = controller !== null && !controller.scriptURL.endsWith("?student");
    if (hasFullWorker) navigator.serviceWorker.addEventListener("controllerchange", offerUpdate, { once: true });
    let hasStudentWorker = false;
    const timer = setInterval(() => {
      const main = document.querySelector('main:not([data-run="0"])');
      if (!main) return;
      const isStudent = main.getAttribute("data-layout") === "respondent" && !hasFullWorker;
      if (isStudent && hasStudentWorker) return;
      if (isStudent) hasStudentWorker = true;
      else clearInterval(timer);
      registerServiceWorker(isStudent ? "sw.js?student" : "sw.js").catch(() => {});
    }, 1000);
  }

  /** Opens and closes the menu without the Popover API. style/sharing.css has the rules for these classes. */
  function emulateMenuPopover() {
    const { classList } = document.documentElement;
    classList.add("no-popover");
    addEventListener("click", ({ target }) => {
      const isMenuButton = target instanceof Element && target.closest("[popovertarget]") !== null;
      classList.toggle("menu-open", isMenuButton && !classList.contains("menu-open"));
    });
    addEventListener("keydown", ({ key }) => key === "Escape" && classList.remove("menu-open"));
  }

  function getRoute() {
    return location.hash.replace(/^#?\/?|\/?(\?.*)?$/g, "");
  }

  /** The smallest worker that has the open route. scripts/package.sh supplies the core worker's routes. */
  function selectWorker() {
    const route = getRoute();
    if (route === "") return "worker-home";
    const isCoreRoute = script.dataset.coreRoutes?.split(" ").includes(`/${route}`) ?? true;
    return isCoreRoute ? "worker-core" : "worker-full";
  }

  /** @param {Error} error */
  function handleStartError(error) {
    if (error instanceof WebAssembly.CompileError) {
      showError(
        "This browser's WebAssembly is too old or turned off. Please use a current Firefox, Chrome, Edge or Safari.",
      );
    } else if (isRelease && window.origin === "null") {
      // An opaque origin can fetch only from a host that sends CORS headers. The single file fetches nothing.
      showError("Reprise cannot fetch its files here, so it is opening reprise.html, the single-file edition.");
      location.replace(`reprise.html${location.search}${location.hash}`);
    } else {
      showError(`Reprise could not start: ${error.message}. Check the connection and reload.`);
    }
  }

  if (typeof WebAssembly !== "object") {
    showError(
      "This browser has no WebAssembly, which Reprise needs. Please use a current Firefox, Chrome, Edge or Safari.",
    );
    return;
  }

  /** @type {Set<string>} */
  const spawnedNames = new Set();
  let hasWarmedUp = false;

  /** While the user picks the first file, a thread runs the text reader so that the browser optimises it. */
  function warmUpReader() {
    if (hasWarmedUp) return;
    hasWarmedUp = true;
    const prepared = loadWorker("worker-full");
    Promise.all([prepared.source, prepared.module])
      .then(([source, module]) => startThread(source, `warm-up:${getRoute()}`).postMessage(module))
      .catch(() => {});
  }

  /**
   * Only a file's leading bytes decide which worker reads it, but its name is known sooner.
   * @param {string} fileName
   */
  function prepareReader(fileName) {
    if (spawnedNames.has("worker-labelled")) return;
    if (/\.(z?sav|dta)$/i.test(fileName)) prepareWorker("worker-labelled");
    if (/\.(xlsx?|ods)$/i.test(fileName) && !spawnedNames.has("worker-workbooks")) prepareWorker("worker-workbooks");
  }

  window.spawnWorker = async (name) => {
    const prepared = prepareWorker(name);
    const thread = /** @type {Promise<Worker>} */ (prepared.thread);
    delete prepared.thread;
    const [worker, module] = await Promise.all([thread, prepared.module]);
    if (failedThreads.has(worker)) throw new Error(`${name} could not start`);
    spawnedNames.add(name);
    worker.postMessage(module);
    return worker;
  };

  if (isRelease) {
    confineToDirectory();
    // In an opaque origin, such as a sandboxed frame's, reading navigator.serviceWorker throws.
    if (window.origin !== "null" && navigator.serviceWorker) enableOfflineUse();
  }
  if (!("popover" in HTMLElement.prototype)) emulateMenuPopover();
  addEventListener("click", ({ target }) => {
    if (target instanceof HTMLInputElement && target.type === "file") warmUpReader();
  });
  addEventListener("input", ({ target }) => {
    if (target instanceof HTMLInputElement) prepareReader(target.files?.[0]?.name ?? "");
  });
  addEventListener("dragover", (event) => event.defaultPrevented && warmUpReader());
  // The likeliest worker loads beside the page.
  prepareWorker(selectWorker());
  compileModule("app")
    .then((module) => wasm_bindgen({ module_or_path: module }))
    .catch(handleStartError);
})();
