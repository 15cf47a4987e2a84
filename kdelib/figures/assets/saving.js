// A figure as it stands, as a file: a picture with its headings and settings, or a page of its own.

const FONT = "Arial, Helvetica, Liberation Sans, sans-serif";

// Where each line of text and each view goes. Halves are side by side, whatever the screen shows.
function arrange({ stage, form, controls, positions }) {
  const [texts, views, rows] = [[], [], []];
  stage.scene.panels.forEach(({ half }, i) => {
    const [width, height] = stage.size(i);
    const panel = { view: stage.views[i], width, height, half, heading: stage.panels[i].firstElementChild.textContent };
    if (half && rows.at(-1)?.length === 1 && rows.at(-1)[0].half) rows.at(-1).push(panel);
    else rows.push([panel]);
  });
  const width = Math.max(...rows.map((row) => row.reduce((sum, panel) => sum + panel.width + 12, 0)));
  const say = (text, x, y, room, weight) => {
    for (const line of text.match(new RegExp(`\\S.{0,${Math.floor(room / 7.2)}}(?=\\s|$)|\\S+`, "g")) ?? []) texts.push({ line, x, y: (y += 17), weight });
    return y;
  };
  let bottom = say(form.querySelector(".kde-heading").textContent, 6, 0, width, "bold");
  for (const row of rows) {
    const left = (i) => 6 + i * (row[0].width + 12);
    const top = 4 + Math.max(...row.map((panel, i) => say(panel.heading, left(i), bottom, panel.width, "bold")));
    bottom = top + Math.max(...row.map(({ height }) => height));
    views.push(...row.map((panel, i) => ({ ...panel, x: left(i), y: bottom - panel.height })));
  }
  const settings = controls.flatMap(({ kind, label, texts }, i) => (kind === "handle" ? [] : [`${label}: ${texts[positions[i]]}`]));
  settings.push(...stage.bound.map(([view, name, label]) => `${label.replace(/[:\s]+$/, "")}: ${view.signal(name) ?? "any"}`));
  const height = Math.ceil(say(settings.join("; "), 6, bottom, width, "normal") + 8);
  return { texts, views, width: Math.ceil(width), height };
}

const savers = {
  async SVG(figure) {
    const { texts, views, width, height } = arrange(figure);
    const space = "http://www.w3.org/2000/svg";
    const svg = set(document.createElementNS(space, "svg"), { width, height, "font-family": FONT });
    const add = (tag, attributes) => svg.appendChild(set(document.createElementNS(space, tag), attributes));
    add("rect", { width, height, fill: "white" });
    for (const { line, x, y, weight } of texts) add("text", { x, y, "font-size": 13, "font-weight": weight, fill: "#1c2330" }).textContent = line;
    for (const { view, x, y } of views) svg.append(set(new DOMParser().parseFromString(await view.toSVG(), "image/svg+xml").documentElement, { x, y }));
    return new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
  },

  // Painted directly: Safari may leave a raster out when it first draws an SVG that holds one.
  async PNG(figure) {
    const { texts, views, width, height } = arrange(figure);
    const scale = Math.min(3, Math.sqrt(16e6 / (width * height))); // phones allow no larger canvas
    const canvas = Object.assign(document.createElement("canvas"), { width: scale * width, height: scale * height });
    const pen = canvas.getContext("2d");
    pen.scale(scale, scale);
    Object.assign(pen, { fillStyle: "white" }).fillRect(0, 0, width, height);
    for (const { line, x, y, weight } of texts) Object.assign(pen, { font: `${weight} 13px ${FONT}`, fillStyle: "#1c2330" }).fillText(line, x, y);
    for (const { view, x, y, width, height } of views) pen.drawImage(await view.toCanvas(scale), x, y, width, height);
    return new Promise((done) => canvas.toBlob(done));
  },

  async HTML(figure) {
    await figure.drawAll();
    const page = document.implementation.createHTMLDocument(figure.description.slice(0, 80));
    page.documentElement.lang = document.documentElement.lang || "en";
    page.head.prepend(make("meta", page.head, { charset: "utf-8" }));
    make("meta", page.head, { name: "viewport", content: "width=device-width, initial-scale=1" });
    make("style", page.head).textContent = style;
    page.body.className = "kde-page";
    const form = make("main", page.body).appendChild(figure.form.pristine.cloneNode(true));
    const { description, controls, scenes, stock } = figure;
    form.querySelector("script").textContent = JSON.stringify({ description, controls, scenes, stock }).replaceAll("<", "\\u003c");
    Object.assign(form.dataset, { name: nameOf(figure.form), settings: settingsOf(figure) });
    delete form.dataset.embed;
    make("script", page.body).textContent = `(${renderer})();`;
    return new Blob(["<!doctype html>", page.documentElement.outerHTML], { type: "text/html" });
  },
};

async function save(figure, kind) {
  await figure.ready;
  await figure.glide?.finish();
  const href = URL.createObjectURL(await savers[kind](figure));
  Object.assign(document.createElement("a"), { href, download: `${nameOf(figure.form)}.${kind.toLowerCase()}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
