// Makes the book's figures live. markup.py wrote each one as a form: pictures, controls and data.
// As a figure nears the screen, a Vega view is laid over each picture. No statistics happen here:
// a control only sets the position from which the views look up their frame.
(() => {
  "use strict";

  const phone = matchMedia("screen and (max-width: 600px)");
  const stillness = matchMedia("(prefers-reduced-motion: reduce)");

  function make(tag, parent, attributes = {}) {
    const element = parent.appendChild(document.createElement(tag));
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    return element;
  }

  function write(element, text) {
    if (element.textContent !== text) element.textContent = text;
  }

  class Figure {
    constructor(form) {
      Object.assign(this, JSON.parse(form.querySelector("script").textContent), { form });
      this.positions = this.controls.map((control) => control.start);
      this.plots = form.querySelectorAll(".kde-plot");
      this.headings = form.querySelectorAll(".kde-heading > span");
      this.views = [];
      this.grips = Grip.all(this);
      form.addEventListener("input", ({ target }) => this.read(target));
      form.addEventListener("click", ({ target }) => this.act(target.closest("[data-action]")));
      form.addEventListener("submit", (event) => event.preventDefault());
      form.addEventListener("reset", (event) => {
        event.preventDefault();
        this.pause();
        this.move(this.controls.map((control, i) => [i, control.start]));
      });
      phone.addEventListener("change", () => (this.ready = this.ready.then(() => this.start())));
      this.ready = this.start();
    }

    // Build a view of each panel, in the layout of the picture that is showing.
    async start() {
      const magnified = this.form.closest(".reveal"); // a canvas would blur on a slide
      this.views.splice(0).forEach((view) => view.finalize());
      this.views = await Promise.all(this.panels.map(async (panel, i) => {
        const controls = this.controls.map(({ name }, c) => ({ name, value: this.positions[c] }));
        const signals = [...controls, ...this.signals, ...panel.vega.signals];
        const layout = panel.layouts.at(phone.matches ? -1 : 0);
        const container = this.part(".kde-live", this.plots[i], { "aria-hidden": true });
        const { view } = await vegaEmbed(container, { ...panel.vega, ...layout, signals }, {
          renderer: this.dense && !magnified ? "canvas" : "svg",
          bind: this.part(".kde-bindings", this.plots[i].parentNode),
          mode: "vega",
          actions: false,
          defaultStyle: false,
          logLevel: 1, // errors only: Vega warns of every layer that a frame leaves empty
        });
        return view;
      }));
      await this.move([...this.positions.entries()]); // the reader may have been quicker
      this.form.classList.add("kde-is-live");
    }

    part(selector, parent, attributes) {
      return parent.querySelector(selector) ?? make("div", parent, { class: selector.slice(1), ...attributes });
    }

    // Set some controls: a list of [control, position].
    move(changes) {
      for (const [i, position] of changes) {
        const control = this.controls[i];
        this.positions[i] = Math.max(0, Math.min(control.texts.length - 1, position));
        this.show(control, this.positions[i]);
        this.views.forEach((view) => view.signal(control.name, this.positions[i]));
      }
      return this.draw();
    }

    show({ kind, name, texts }, position) {
      const input = this.form.elements[name];
      if (kind === "toggle") input.checked = position === 1;
      else if (input) input.value = position;
      if (kind === "slider") {
        input.setAttribute("aria-valuetext", texts[position]);
        write(input.parentNode.querySelector("b > span"), texts[position]);
      }
    }

    async draw() {
      const frame = this.controls.reduce((sum, { stride }, i) => sum + stride * this.positions[i], 0);
      [this, ...this.panels].forEach(({ heading }, i) => {
        if (heading.length > 1) write(this.headings[i], heading[frame]);
      });
      await Promise.all(this.views.map((view) => view.runAsync()));
      if (!this.views.length) return;
      this.grips.forEach((grip) => grip.place());
      const readout = this.views[0].scenegraph().root.items[0].items.find((mark) => mark.name === "readout_marks");
      if (readout) write(this.part(".kde-spoken", this.form, { role: "status" }), readout.items[0].text);
    }

    indexOf(input) {
      return this.controls.findIndex(({ name }) => name === input.name);
    }

    read(input) {
      const i = this.indexOf(input);
      if (i < 0) return; // one of Altair's own inputs
      if (i === this.playing?.i) this.pause();
      this.move([[i, Number(input.type === "checkbox" ? input.checked : input.value)]]);
    }

    act(button) {
      const action = button?.dataset.action;
      if (!action) return;
      if (action === "SVG" || action === "PNG") return save(this, action);
      const i = this.indexOf(button.parentNode.querySelector("input"));
      const wasPlaying = i === this.playing?.i;
      this.pause();
      if (action !== "play") this.move([[i, this.positions[i] + (action === "back" ? -1 : 1)]]);
      else if (!wasPlaying) this.play(i, button);
    }

    play(i, button) {
      const last = this.controls[i].texts.length - 1;
      const step = () => {
        this.move([[i, (this.positions[i] + 1) % (last + 1)]]);
        if (this.positions[i] === last) this.pause();
      };
      const wait = Math.max(stillness.matches ? 1200 : 90, Math.min(1800, 8000 / last));
      this.playing = { i, button, timer: setInterval(step, wait) };
      button.setAttribute("aria-pressed", true);
      step();
    }

    pause() {
      clearInterval(this.playing?.timer);
      this.playing?.button.setAttribute("aria-pressed", false);
      this.playing = null;
    }
  }

  // Something to take hold of in the first plot. `x` and `y` are the controls that it moves.
  // Only grips capture a finger, so the rest of a figure scrolls the page as usual.
  class Grip {
    static all(figure) {
      const axes = [];
      figure.controls.forEach(({ drag }, i) => {
        if (drag === "y" && axes.at(-1)?.x === i - 1) axes.at(-1).y = i;
        else if (drag) axes.push(drag === "y" ? { y: i } : { x: i });
      });
      const grips = axes.map((pair) => new Grip(figure, pair));
      const plot = figure.plots[0];
      const probe = grips.find(({ controls }) => controls[0].drag === "probe");
      plot.addEventListener("click", (event) => {
        if (event.target.closest(".kde-grip")) return;
        grips.toSorted((a, b) => a.distance(event) - b.distance(event))[0]?.follow(event);
      });
      plot.addEventListener("pointermove", (event) => {
        if (event.pointerType === "mouse" && !event.buttons) probe?.follow(event);
      });
      return grips;
    }

    constructor(figure, axes) {
      this.figure = figure;
      this.axes = Object.entries(axes);
      this.controls = Object.values(axes).map((i) => figure.controls[i]);
      const { kind, label, values } = this.controls[0];
      const spoken = { role: "slider", tabindex: 0, "aria-label": label, "aria-valuemin": values[0], "aria-valuemax": values.at(-1) };
      // A slider's grip needs no keyboard of its own: the slider has one.
      const grip = make("div", figure.plots[0], { class: "kde-grip", ...(kind === "handle" && spoken) });
      this.element = grip;
      grip.addEventListener("pointerdown", (event) => grip.setPointerCapture(event.pointerId));
      grip.addEventListener("pointermove", (event) => grip.hasPointerCapture(event.pointerId) && this.follow(event));
      grip.addEventListener("keydown", (event) => this.nudge(event));
    }

    distance({ clientX, clientY }) {
      const { x, y, width, height } = this.element.getBoundingClientRect();
      return Math.hypot(x + width / 2 - clientX, y + height / 2 - clientY);
    }

    // Where a value lies along an axis, as a share of the whole picture.
    share(axis, value) {
      const view = this.figure.views[0];
      const { left, right, top, bottom } = view.padding();
      const [before, length, after] = axis === "x" ? [left, view.width(), right] : [top, view.height(), bottom];
      const edge = axis === "x" ? length - 14 : length; // clear of the y axis's labels
      return (before + (value === undefined ? edge : view.scale(axis)(value))) / (before + length + after);
    }

    place() {
      const { controls, positions } = this.figure;
      const at = Object.fromEntries(this.axes.map(([axis, i]) => [axis, controls[i].values[positions[i]]]));
      this.element.style.left = `${100 * this.share("x", at.x)}%`;
      this.element.style.top = `${100 * this.share("y", at.y)}%`;
      if (!this.element.hasAttribute("role")) return;
      this.element.setAttribute("aria-valuenow", at.x);
      this.element.setAttribute("aria-valuetext", this.axes.map(([, i]) => controls[i].texts[positions[i]]).join(", "));
    }

    follow({ clientX, clientY }) {
      if (!this.figure.views.length) return;
      const box = this.figure.plots[0].getBoundingClientRect();
      const pointer = { x: (clientX - box.x) / box.width, y: (clientY - box.y) / box.height };
      this.figure.move(this.axes.map(([axis, i]) => {
        const gaps = this.figure.controls[i].values.map((value) => Math.abs(this.share(axis, value) - pointer[axis]));
        return [i, gaps.indexOf(Math.min(...gaps))];
      }));
    }

    nudge(event) {
      const arrow = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowDown: [-1, -1], ArrowUp: [-1, 1] }[event.key];
      if (!arrow) return;
      event.preventDefault();
      event.stopPropagation(); // or a slide would turn
      const [, i] = this.axes.at(arrow[0]);
      this.figure.move([[i, this.figure.positions[i] + arrow[1] * (event.shiftKey ? 10 : 2)]]);
    }
  }

  // The figure as it stands, with its headings and settings, as one SVG on white.
  async function handout(figure) {
    const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
    const origin = figure.form.getBoundingClientRect();
    const add = (tag, attributes) => {
      const element = svg.appendChild(document.createElementNS(svg.namespaceURI, tag));
      for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
      return element;
    };
    const say = (text, x, y, room, weight) => {
      for (const line of text.match(new RegExp(`\\S.{0,${Math.floor(room / 7.2)}}(?=\\s|$)|\\S+`, "g")) ?? []) {
        add("text", { x, y: (y += 17), "font-size": 13, "font-weight": weight, fill: "#1c2330" }).textContent = line;
      }
      return y;
    };
    add("rect", { width: "100%", height: "100%", fill: "white" });
    let bottom = say(figure.headings[0].textContent, 6, 0, origin.width, "bold");
    const boxes = [...figure.plots].map((plot) => plot.getBoundingClientRect());
    for (const top of new Set(boxes.map((box) => box.top))) {
      const row = boxes.flatMap((box, i) => (box.top === top ? [{ i, box, x: box.x - origin.x }] : []));
      const y = 4 + Math.max(...row.map(({ i, box, x }) => say(figure.headings[i + 1].textContent, x + 6, bottom, box.width, "bold")));
      for (const { i, box, x } of row) {
        const plot = new DOMParser().parseFromString(await figure.views[i].toSVG(), "image/svg+xml").documentElement;
        for (const [name, value] of Object.entries({ x, y, width: box.width, height: box.height })) plot.setAttribute(name, value);
        svg.append(plot);
        bottom = Math.max(bottom, y + box.height);
      }
    }
    const settings = figure.controls.flatMap(({ kind, label, texts }, i) => (kind === "handle" ? [] : [`${label}: ${texts[figure.positions[i]]}`]));
    svg.setAttribute("height", Math.ceil(say(settings.join("; "), 6, bottom, origin.width, "normal") + 8));
    svg.setAttribute("width", Math.ceil(origin.width));
    svg.setAttribute("font-family", "Arial, Helvetica, Liberation Sans, sans-serif");
    return new XMLSerializer().serializeToString(svg);
  }

  async function save(figure, kind) {
    await figure.ready;
    let file = new Blob([await handout(figure)], { type: "image/svg+xml" });
    if (kind === "PNG") {
      const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(await file.text())}` });
      await image.decode();
      const canvas = new OffscreenCanvas(3 * image.width, 3 * image.height);
      canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
      file = await canvas.convertToBlob();
    }
    const name = figure.form.closest("[id^=fig-]")?.id ?? "figure";
    const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: `${name}.${kind.toLowerCase()}` });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  }

  addEventListener("DOMContentLoaded", () => {
    const wake = (form) => (form.figure ??= new Figure(form));
    const near = new IntersectionObserver((entries) => entries.forEach((entry) => entry.isIntersecting && wake(entry.target)), { rootMargin: "500px 0px" });
    for (const form of document.querySelectorAll("form.kde-figure")) {
      form.querySelector("fieldset").disabled = false;
      form.dataset.preventSwipe = ""; // or a drag would turn a slide
      form.addEventListener("focusin", () => wake(form));
      near.observe(form);
    }
  });
})();
