// The worker that holds Python. It answers the page's requests one at a time:
// { id, task, ...details } in; any number of { id, kind, text } out, ending with
// "done", "unfetched" or "broken".
const BOOK = "/home/pyodide/book";
const TYPES = { mjs: "text/javascript", wasm: "application/wasm" };
const network = fetch;

let config, python, session;
let held; // stands for the reader's file that Python has
let queue = Promise.resolve();
const placed = new Set(); // data files that Python has
const ran = new Map(); // the code that each cell last ran

// Downloads. Files are named by their content, so a kept one is never stale.

class DownloadError extends Error {}

const downloads = new Map();
const progress = { got: 0, of: 0 };
const store = self.caches?.open("kdelib-live-1").catch(() => null); // none over plain http

function download(part) {
  if (!downloads.has(part.url)) {
    const bytes = obtain(new URL(part.url, config.root).href, part.size).catch((cause) => {
      throw new DownloadError(cause.message);
    });
    downloads.set(part.url, bytes);
    bytes.catch(() => {}); // whoever waits for it reports the failure
  }
  return downloads.get(part.url);
}

async function obtain(url, size) {
  const kept = await (await store)?.match(url);
  const packed = kept ? await kept.blob() : await receive(url, size);
  const bytes = new Uint8Array(await new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
  if (!kept) await (await store)?.put(url, new Response(packed)).catch(() => {}); // it may be full
  return bytes;
}

async function receive(url, size) {
  progress.of += size;
  const response = await network(url);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const counter = new TransformStream({
    transform(chunk, onward) {
      progress.got += chunk.length;
      postMessage({ kind: "progress", ...progress });
      onward.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(counter)).blob();
}

// A newer build replaces the runtime and the library; their old copies would stay for ever.
async function tidy() {
  const current = Object.values(config.python).map(({ url }) => new URL(url, config.root).href);
  for (const { url } of (await (await store)?.keys()) ?? []) {
    const ours = ["python-", "kdelib-"].some((stem) => url.startsWith(`${config.root}kdelib-live/${stem}`));
    if (ours && !current.includes(url)) (await store).delete(url);
  }
}

// Starting

async function start() {
  const [part, text] = [(name) => download(config.python[name]), async (bytes) => new TextDecoder().decode(await bytes)];
  const blob = async (name) => new Blob([await part(name)], { type: TYPES[name.split(".").at(-1)] });
  const module = async (name) => import(URL.createObjectURL(await blob(name)));
  const everything = Promise.all([...Object.values(config.python), config.chapter].map(download));
  // Pyodide fetches its parts by name, and gets ours. Nothing else is fetched on its behalf.
  self.fetch = async (url) => new Response(await blob(String(url).split("/").at(-1)));
  const loading = Promise.all([module("pyodide.mjs"), module("pyodide.asm.mjs")]).then(([main, engine]) =>
    main.loadPyodide({ indexURL: config.root, createPyodideModule: engine.default, stdin: () => null }));
  [python] = await Promise.all([loading, everything]);
  python.FS.writeFile("/tmp/packages.xz", await part("packages.xz"));
  python.FS.writeFile("/tmp/kdelib.zip", await part("kdelib.zip"));
  python.runPython(`
import io, lzma, pathlib, site, sys, zipfile
sys.dont_write_bytecode = True
packages = io.BytesIO(lzma.decompress(pathlib.Path("/tmp/packages.xz").read_bytes()))
for archive in (packages, "/tmp/kdelib.zip"):
    zipfile.ZipFile(archive).extractall(site.getsitepackages()[0])
del packages`);
  session = python.pyimport("kdelib.book.live.session").Session(await text(download(config.chapter)), BOOK);
  Object.values(config.python).forEach(({ url }) => downloads.delete(url));
  tidy();
}

async function place(files) {
  await Promise.all(files.filter((file) => !placed.has(file)).map(async (file) => {
    const bytes = await download(config.data[file]);
    python.FS.mkdirTree(`${BOOK}/${file}`.replace(/\/[^/]*$/, ""));
    python.FS.writeFile(`${BOOK}/${file}`, bytes);
    placed.add(file);
  }));
}

// Tasks

async function run(job, send) {
  const asked = JSON.stringify(job);
  await place(JSON.parse(session.files(asked, JSON.stringify(Object.keys(config.data)))));
  ran.set(job.id, job.code);
  return session.run(asked, send);
}

const tasks = {
  run: ({ job }, send) => run(job, send),

  async frames({ job, chart, frame, keep }, send) {
    if (ran.get(job.id) !== job.code) await run(job, () => {}); // Python was stopped since
    send("began", "");
    return session.frames(job.id, chart, frame, keep, send);
  },

  sandbox: ({ state }) => python.pyimport("kdelib.sandboxes").answer(JSON.stringify(state)),

  async report({ request, file, token }, send) {
    const reports = python.pyimport("kdelib.book.live.reports");
    if (token !== held) {
      const bytes = await file.arrayBuffer().catch(() => null);
      if (!bytes) return JSON.stringify({ refusal: `Cannot read ${file.name}: it is a folder, or has changed. Pick it again.` });
      reports.keep(file.name, new Uint8Array(bytes));
      held = token;
    }
    send("began", "");
    return reports.answer(JSON.stringify(request));
  },
};

onmessage = ({ data: request }) => {
  config ??= request.config;
  request.job?.files.forEach((file) => download(config.data[file])); // beside Python, not after it
  const send = (kind, text) => postMessage({ id: request.id, kind, text });
  queue = queue.then(async () => {
    try {
      if (!session) await start();
      send("done", await tasks[request.task](request, send));
    } catch (error) {
      send(error instanceof DownloadError ? "unfetched" : "broken", error.message);
    }
  });
};
