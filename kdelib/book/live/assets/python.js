// The page's side of the worker: `kdePython.ask(task, details, listen)` gives a promise of the answer.
// `listen(kind, text)` hears of output, and of "status" and "progress". Nothing is fetched before that.
window.kdePython = (() => {
  "use strict";

  const config = JSON.parse(document.getElementById("kde-live").textContent);
  config.root = new URL(config.root || ".", location.href).href;
  const FROM_DISK = "Python cannot start in a page opened from disk. Open the book's website, or run “python -m http.server” in the book's folder and go to the address that it prints.";
  const FAILURES = {
    unfetched: (why) => `Python could not be downloaded (${why}). Check your connection, reload the page and try again, or use the notebook.`,
    broken: (why) => `Python broke down (${why.trim().split("\n").at(-1)}). The browser may be short of memory, or too old. Try again, or use the notebook.`,
  };

  const pending = new Map();
  let worker, timer, started = false, count = 0;

  const megabytes = (bytes) => `${(bytes / 1e6).toFixed(1)} MB`;

  function ask(task, details, listen, seconds = 30) {
    if (location.protocol === "file:") return Promise.reject(new Error(FROM_DISK));
    worker ??= Object.assign(new Worker(config.root + config.worker, { type: "module" }), {
      onmessage: ({ data }) => hear(data),
      onerror: () => stop(FAILURES.unfetched("its script is missing")),
    });
    listen("status", started ? "Running…" : "Starting Python…");
    worker.postMessage({ id: ++count, task, config, ...details });
    return new Promise((resolve, reject) => pending.set(count, { listen, seconds, resolve, reject }));
  }

  function hear({ id, kind, text, got, of }) {
    if (kind === "progress") return pending.forEach(({ listen }) => listen(kind, got < of && { share: got / of, words: `Downloading ${megabytes(got)} of ${megabytes(of)}` }));
    if (kind in FAILURES) return stop(FAILURES[kind](text));
    const { listen, seconds, resolve } = pending.get(id);
    if (kind !== "began" && kind !== "done") return listen(kind, text);
    started = true;
    clearTimeout(timer);
    if (kind === "began") {
      timer = setTimeout(() => stop(`Stopped after ${seconds} seconds. Is there a loop that never ends?`), 1000 * seconds);
      return listen("status", "Running…");
    }
    pending.delete(id);
    resolve(JSON.parse(text));
  }

  // A busy worker hears nothing, so the only way to stop it is to end it. The next request starts another.
  function stop(why = "Stopped.") {
    clearTimeout(timer);
    if (worker) worker.onmessage = worker.onerror = null;
    worker?.terminate();
    [worker, started] = [null, false];
    pending.forEach(({ reject }) => reject(new Error(why)));
    pending.clear();
  }

  // What a reader should know before the first request.
  function cost(files = []) {
    const total = (parts) => parts.reduce((sum, { size }) => sum + size, 0);
    const data = total(files.map((file) => config.data[file]));
    return `Downloads Python (${megabytes(total(Object.values(config.python)))}) once for the whole book${data > 5e4 ? `, and ${megabytes(data)} of data` : ""}.`;
  }

  // A line of status with a bar of progress: `show(kind, value)` takes those two kinds from `listen`.
  function statusLine(parent) {
    const line = make("span", parent, { class: "kde-status" });
    const [words, bar, amount] = [make("span", line, { role: "status" }), make("progress", line, { "aria-label": "Download", hidden: "" }), make("span", line)];
    return (kind, value) => {
      if (kind === "status") words.textContent = value;
      bar.hidden = kind === "status" || !value;
      [bar.value, amount.textContent] = bar.hidden ? [0, ""] : [value.share, value.words];
    };
  }

  function make(tag, parent, attributes = {}, text = "") {
    const element = parent.appendChild(document.createElement(tag));
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.textContent = text;
    return element;
  }

  // Load one of the site's scripts, once.
  const loading = new Map();
  function load(path) {
    const failed = (reject) => () => (loading.delete(path), reject(new Error(FAILURES.unfetched("a script is missing"))));
    if (!loading.has(path)) loading.set(path, new Promise((onload, reject) => Object.assign(make("script", document.head, { src: config.root + path }), { onload, onerror: failed(reject) })));
    return loading.get(path);
  }

  return { config, ask, stop, cost, statusLine, make, load, isUp: () => started };
})();
