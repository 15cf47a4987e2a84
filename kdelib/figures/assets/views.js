// A scene's panels as live Vega views. No statistics happen here: a view only looks up its frame.

function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

const make = (tag, parent, attributes = {}) => set(parent.appendChild(document.createElement(tag)), attributes);

function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

// The child with this class, made when it is first needed.
function part(name, parent, attributes) {
  return parent.querySelector(`.${name}`) ?? make("div", parent, { class: name, ...attributes });
}

const longest = (texts) => texts.reduce((a, b) => (b.length > a.length ? b : a), "");

class Stage {
  // `element` is the .kde-panels that holds the scene's pictures, if it has any.
  constructor(figure, scene, element = Stage.like(figure.opening, scene)) {
    Object.assign(this, { figure, scene, element, panels: [...element.children] });
    this.plots = this.panels.map((panel) => panel.querySelector(".kde-plot"));
  }

  // Empty panels for a scene, after the pattern of the first that the page was given.
  static like(opening, scene) {
    const element = opening.cloneNode();
    for (const { own, half, heading } of scene.panels) {
      const panel = element.appendChild(opening.firstElementChild.cloneNode(true));
      panel.className = `kde-panel${own ? " kde-own" : ""}${half ? " kde-half" : ""}`;
      panel.querySelector(".kde-plot").replaceChildren();
      panel.querySelector(".kde-bindings")?.remove();
      panel.firstElementChild.dataset.longest = longest(heading);
    }
    return element;
  }

  async start(frame) {
    this.results = await Promise.all(this.scene.panels.map((panel, i) => this.embed(panel, i, frame)));
    this.views = this.results.map(({ view }) => view);
    this.element.classList.add("kde-is-drawn");
    this.measure();
    return this;
  }

  async embed(panel, i, frame) {
    const { stock, description, form, narrow } = this.figure;
    const { size, view: sizes } = panel.layouts.at(narrow ? -1 : 0);
    const config = { ...stock[panel.config], view: { ...stock[panel.config].view, ...sizes } };
    const datasets = Object.fromEntries(Object.entries(panel.datasets).map(([name, key]) => [name, stock[key]]));
    const ours = panel.own ? [{ name: "frame", value: this.scene.frames.indexOf(frame) }, ...this.scene.pools] : [];
    const unnamed = i === 0 && !this.plots[i].querySelector("img");
    const container = part("kde-live", this.plots[i]);
    const bindings = part("kde-bindings", this.panels[i]);
    bindings.replaceChildren();
    const result = await kdeLibraries.vegaEmbed(container, structuredClone({ ...panel.spec, config, datasets }), {
      mode: "vega-lite",
      patch: (vega) => ({ ...vega, ...size, signals: [...ours, ...(vega.signals ?? [])] }),
      renderer: this.scene.dense && !form.closest(".reveal") ? "canvas" : "svg", // a canvas would blur on a slide
      bind: bindings,
      actions: false,
      defaultStyle: false,
      logLevel: 1, // errors only: Vega warns of every layer that a frame leaves empty
    });
    set(container, unnamed ? { role: "img", "aria-label": description } : { "aria-hidden": true });
    container.removeAttribute("aria-roledescription");
    followScale(set(container.firstElementChild, { "aria-hidden": true }));
    result.view.addResizeListener(() => requestAnimationFrame(() => this.measure()));
    return result;
  }

  // Give each panel the size that its view has taken.
  measure() {
    const sizes = this.plots.map((_, i) => this.size(i));
    sizes.forEach(([width, height], i) => {
      this.panels[i].style.setProperty("--w", width);
      this.panels[i].style.setProperty("--h", height);
    });
    this.element.style.setProperty("--widest", Math.max(1, ...sizes.filter((_, i) => this.scene.panels[i].half).map(([width]) => width)));
  }

  size(i) {
    return naturalSize(this.plots[i].querySelector(".kde-live > *"));
  }

  // Places in the first panel's picture: of a value on an axis, and of the ends of that axis.
  get hasAxes() {
    return ["x", "y"].every((axis) => this.results[0].vgSpec.scales?.some(({ name }) => name === axis));
  }

  corner(axis) {
    return this.views[0].origin()[Number(axis === "y")] + this.views[0].padding()[axis === "y" ? "top" : "left"];
  }

  pixel(axis, value) {
    return this.corner(axis) + this.views[0].scale(axis)(value);
  }

  value(axis, pixel) {
    return Number(this.views[0].scale(axis).invert(pixel - this.corner(axis)));
  }

  ends(axis) {
    return (axis === "x" ? [0, this.views[0].width()] : [this.views[0].height(), 0]).map((end) => this.corner(axis) + end);
  }

  // The keyboard can reach whatever has to scroll.
  letScroll() {
    for (const { parentNode: frame } of this.plots) {
      if (!frame.closest(".kde-own") && frame.scrollWidth > frame.clientWidth) frame.tabIndex = 0;
    }
  }

  async show(frame, handles) {
    const index = this.scene.frames.indexOf(frame);
    await Promise.all(this.scene.panels.map(({ own, heading }, i) => {
      write(this.panels[i].firstElementChild.firstElementChild, heading[index % heading.length] ?? "");
      if (own) this.views[i].signal("frame", index);
      for (const [name, position] of handles) this.views[i].signal(name, position);
      return this.views[i].runAsync();
    }));
    if (!this.scene.panels[0].layouts[0].size.padding) this.measure();
  }

  // The inputs that a chart's author bound with Altair: [view, name, label] for each.
  get bound() {
    return this.results.flatMap(({ view, vgSpec }) => vgSpec.signals.filter(({ bind }) => bind).map(({ name, bind }) => [view, name, bind.name ?? name]));
  }

  stop() {
    this.results.forEach((result) => result.finalize());
  }
}

function naturalSize(drawing) {
  if (drawing.viewBox) return [drawing.viewBox.baseVal.width, drawing.viewBox.baseVal.height];
  return [parseFloat(drawing.style.width) || drawing.width, parseFloat(drawing.style.height) || drawing.height];
}

// Vega reads a pointer as clientX - left - clientLeft, unaware that a page or a slide has scaled
// the drawing. So its border is given whatever width undoes the scale, for the event in hand.
function followScale(drawing) {
  [["clientLeft", "clientX", "left", "width"], ["clientTop", "clientY", "top", "height"]].forEach(([border, at, edge, length], axis) => {
    Object.defineProperty(drawing, border, {
      get() {
        const pointer = window.event?.changedTouches?.[0] ?? window.event;
        const box = drawing.getBoundingClientRect();
        return (pointer?.[at] - box[edge]) * (1 - naturalSize(drawing)[axis] / box[length]) || 0;
      },
    });
  });
}
