// Makes figures live. markup.py wrote each one as a form: pictures, controls and data.
// As a figure nears the screen, views are laid over its pictures, and its controls pick their frame.

const KEPT_STAGES = 12; // scenes that stay ready to be shown again

class Figure {
  constructor(form) {
    Object.assign(this, JSON.parse(form.querySelector("script").textContent), { form });
    this.opening = form.querySelector(".kde-panels");
    this.pictured = this.sceneOf(this.frameAt(this.controls.map(({ start }) => start)));
    this.given = linked(form);
    const isAnswered = form.guess?.isOpen === false;
    this.positions = this.controls.map((control) => linkedPosition(control, this.given) ?? control[isAnswered ? "still" : "start"]);
    this.chosen = new Set(this.controls.flatMap(({ key }, i) => (this.given(key) === null ? [] : [i])));
    this.stages = new Map();
    this.entered = new Map(); // the values of Altair's own inputs, which outlast a scene
    this.narrow = this.isNarrow;
    this.grips = Grip.all(this);
    form.addEventListener("input", ({ target }) => this.read(target));
    form.addEventListener("click", ({ target }) => this.act(target.closest("[data-action]")));
    form.addEventListener("keydown", (event) => form.closest(".reveal") && shareKeys(event));
    form.addEventListener("keydown", ({ repeat }) => (this.isKeyed = !repeat));
    form.addEventListener("pointerdown", () => (this.isKeyed = false));
    form.addEventListener("submit", (event) => event.preventDefault());
    form.addEventListener("reset", (event) => (event.preventDefault(), this.reset()));
    new ResizeObserver(() => form.offsetWidth && this.isNarrow !== this.narrow && ((this.wasResized = true), this.draw())).observe(form);
    this.move([...this.positions.entries()]);
  }

  get views() {
    return this.stage?.views ?? [];
  }

  get isNarrow() {
    return getComputedStyle(this.form.firstElementChild).getPropertyValue("--narrow") !== "";
  }

  frameAt(positions) {
    return this.controls.reduce((sum, { stride }, i) => sum + stride * positions[i], 0);
  }

  sceneOf(frame) {
    return this.scenes.find(({ frames }) => frames.includes(frame));
  }

  // Take more scenes, which replace any that draw the same frames.
  // Where frames are drawn on demand, the form's `source(frame)` is set to fetch them.
  learn({ scenes, stock }) {
    const known = new Set(scenes.flatMap(({ frames }) => frames));
    this.scenes = [...scenes, ...this.scenes.filter(({ frames }) => !frames.every((frame) => known.has(frame)))];
    Object.assign(this.stock, stock);
    this.draw();
  }

  async fetch(frame) {
    const data = !this.sceneOf(frame) && (await this.form.source(frame));
    if (data) this.learn(data);
    return this.sceneOf(frame);
  }

  async drawAll() {
    const last = this.frameAt(this.controls.map(({ texts }) => texts.length - 1));
    for (let frame = 0; frame <= last; frame++) await this.fetch(frame);
  }

  // Set some controls: a list of [control, position]. Marks take `glide` milliseconds to get there.
  move(changes, glide = 0) {
    this.pace = stillness.matches ? 0 : glide;
    for (const [i, position] of changes) {
      const control = this.controls[i];
      this.positions[i] = Math.max(0, Math.min(control.texts.length - 1, position));
      this.show(control, this.positions[i]);
    }
    return this.draw();
  }

  reset() {
    this.pause();
    this.chosen.clear();
    this.given = () => null;
    this.entered.clear();
    if (this.scenes.some(({ panels }) => !panels[0].own)) this.forget(); // and with it, whatever was selected
    this.move(this.controls.map(({ start }, i) => [i, start]), GLIDE);
  }

  show({ kind, key, texts }, position) {
    const input = this.form.elements[`control_${key}`];
    if (kind === "toggle") input.checked = position === 1;
    else if (input) input.value = position;
    if (kind === "slider") {
      input.setAttribute("aria-valuetext", texts[position]);
      write(input.parentNode.querySelector("b > span"), texts[position]);
    }
  }

  // Changes that come while a frame is being drawn are answered together, by one more.
  draw() {
    this.isStale = true;
    if (this.isBusy) return this.ready;
    this.isBusy = true;
    return (this.ready = (async () => {
      try {
        while (this.isStale) {
          this.isStale = false;
          await this.paint();
        }
      } finally {
        this.isBusy = false;
      }
    })());
  }

  async paint() {
    const frame = this.frameAt(this.positions);
    const scene = await this.fetch(frame);
    if (!scene) return; // the source could not draw it, and has said why
    const glide = this.pace && frame !== this.frame ? new Glide(this.stage, this.pace) : null;
    await this.glide?.finish();
    Object.assign(this, { glide, frame });
    const stage = await this.stageOf(scene, frame);
    const heading = scene.heading[scene.frames.indexOf(frame) % scene.heading.length] ?? "";
    write(this.form.querySelector(".kde-heading > span"), scene.panels[0].own ? heading : "");
    await stage.show(frame, this.controls.flatMap(({ kind, key }, i) => (kind === "handle" ? [[`handle_${key}`, this.positions[i]]] : [])));
    if (stage !== this.stage) this.enter(stage);
    await glide?.start(stage);
    this.grips.forEach((grip) => grip.place());
    this.form.guess?.draw(this);
    const readout = stage.views[0].scenegraph().root.items[0].items.find(({ name }) => name === "readout_marks");
    const spoken = readout?.items[0].text ?? (scene.panels[0].own ? "" : heading);
    if (spoken) write(part("kde-spoken", this.form, { role: "status" }), spoken);
    showLinks(this);
  }

  async stageOf(scene, frame) {
    if (this.wasResized) {
      Object.assign(this, { narrow: this.isNarrow, wasResized: false });
      this.forget();
    }
    const stage = this.stages.get(scene) ?? (await new Stage(this, scene, scene === this.pictured ? this.opening : undefined).start(frame));
    if (stage !== this.stage) applyLinked(stage, (name) => this.entered.get(name) ?? this.given(name));
    this.stages.delete(scene); // so that the longest unused comes first
    this.stages.set(scene, stage);
    this.forget(KEPT_STAGES);
    return stage;
  }

  forget(keep = 0) {
    for (const [scene, stage] of this.stages) {
      if (this.stages.size <= keep) return;
      stage.stop();
      this.stages.delete(scene);
    }
  }

  // A shorter scene keeps the room of the last, so that the controls stay under the hand.
  enter(stage) {
    const last = this.form.querySelector(".kde-panels");
    stage.element.style.minHeight = last === stage.element || !this.stage ? "" : `${last.offsetHeight}px`;
    if (last !== stage.element) last.replaceWith(stage.element);
    stage.letScroll();
    this.stage = stage;
    this.form.classList.add("kde-is-live");
  }

  indexOf(input) {
    return this.controls.findIndex(({ key }) => `control_${key}` === input.name);
  }

  read(input) {
    const i = this.indexOf(input);
    if (i < 0) return setTimeout(() => this.readBound()); // once Vega has
    if (i === this.playing?.i) this.pause();
    this.chosen.add(i);
    this.move([[i, Number(input.type === "checkbox" ? input.checked : input.value)]], input.type !== "range" || this.isKeyed ? GLIDE : 0); // a drag never waits
  }

  readBound() {
    for (const [name, value] of this.stage ? boundValues(this.stage) : []) this.entered.set(name, value);
    showLinks(this);
  }

  act(button) {
    const action = button?.dataset.action;
    if (!action) return;
    if (action === "link") return toggleLinks(this, button);
    if (action in savers) return save(this, action);
    const i = this.indexOf(button.parentNode.querySelector("input"));
    const wasPlaying = i === this.playing?.i;
    this.pause();
    this.chosen.add(i);
    if (action !== "play") this.move([[i, this.positions[i] + (action === "back" ? -1 : 1)]], GLIDE);
    else if (!wasPlaying) this.play(i, button);
  }

  play(i, button) {
    const last = this.controls[i].texts.length - 1;
    const step = () => {
      this.move([[i, (this.positions[i] + 1) % (last + 1)]], Math.min(wait, GLIDE));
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

// On a slide, a clicker's keys turn the page, and those that work a control do only that.
function shareKeys(event) {
  if (["PageDown", "PageUp", "Escape"].includes(event.key)) {
    event.preventDefault();
    event.target.blur(); // the slides ignore keys while an input has the focus
  } else if (event.key === " " || event.key === "Enter" || event.target.matches("select")) event.stopPropagation();
}

const wake = (form) => (meet(), (form.figure ??= new Figure(form)));
const near = new IntersectionObserver((entries) => entries.forEach((entry) => entry.isIntersecting && wake(entry.target)), { rootMargin: "500px 0px" });
const met = new WeakSet();
const forms = document.getElementsByClassName("kde-figure");

// Figures also come later: from a notebook's kernel, or from Python in the page.
function meet() {
  for (const form of forms) {
    if (met.has(form) || !form.querySelector("script")) continue;
    met.add(form);
    form.pristine = form.cloneNode(true); // for saving
    if (form.querySelector(".kde-guess")) form.guess = new Guess(form);
    else form.querySelector(".kde-controls").disabled = false;
    form.dataset.preventSwipe = ""; // or a drag would turn a slide
    form.addEventListener("focusin", ({ target }) => {
      target.dataset.lmSuppressShortcuts = ""; // or JupyterLab would take the arrow keys
      wake(form);
    });
    near.observe(form);
  }
}

function begin() {
  meet();
  new MutationObserver(meet).observe(document.body, { childList: true, subtree: true });
}

window.kdeFigures = { wake };
if (document.readyState === "loading") addEventListener("DOMContentLoaded", begin);
else begin();
