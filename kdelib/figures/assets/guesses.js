// A prediction: the figure waits until the reader has committed to a guess, or skipped it.
// A guess stays in this browser, under "kdelib.guess.1 PAGE FIGURE", as { question, guess }:
// text, a place { x, y }, a list of places, or null if it was skipped.

const KNOTS = 40; // of a sketch

class Guess {
  constructor(form) {
    const box = form.querySelector(".kde-guess");
    Object.assign(this, JSON.parse(box.dataset.prediction), { form, box, key: `kdelib.guess.1 ${location.pathname} ${nameOf(form)}` });
    this.isKept = !form.closest(".reveal, .kde-output"); // the next class should be asked too
    box.disabled = false;
    box.addEventListener("click", ({ target }) => this[target.dataset.guess]?.());
    box.addEventListener("keydown", (event) => event.key === "Enter" && event.target.matches("input") && (event.preventDefault(), this.commit()));
    addEventListener("beforeprint", () => this.isOpen && this.turnTo("still"));
    addEventListener("afterprint", () => this.isOpen && this.turnTo("start"));
    const kept = this.storage((store) => JSON.parse(store.getItem(this.key)));
    if (kept?.question === this.question) this.settle(kept.guess);
    else if (isLinked(form)) this.settle(null);
    else this.open();
  }

  storage(use) {
    try {
      return this.isKept ? use(localStorage) : null;
    } catch {
      return null; // a browser may refuse to store anything
    }
  }

  turnTo(setting, glide) {
    const figure = wake(this.form);
    figure.pause();
    return figure.move(figure.controls.map((control, i) => [i, control[setting]]), glide);
  }

  open() {
    this.guess = null;
    this.present(true, "");
  }

  again() {
    this.storage((store) => store.removeItem(this.key));
    this.open();
    this.turnTo("start");
    this.box.querySelector("input, button").focus();
  }

  commit() {
    const typed = { number: "input", choice: ":checked" }[this.kind];
    const guess = typed ? this.box.querySelector(typed)?.value : this.guess;
    if (guess) this.finish(guess);
    else write(this.box.querySelector("[role=status]"), "Make a guess first, or skip it.");
  }

  skip() {
    this.finish(null);
  }

  finish(guess) {
    this.storage((store) => store.setItem(this.key, JSON.stringify({ question: this.question, guess })));
    this.settle(guess);
    this.turnTo("still", GLIDE);
    this.box.querySelector("[data-guess=again]").focus({ preventScroll: true });
  }

  settle(guess) {
    this.guess = guess;
    const truth = { place: `The answer is in green. ${this.says}.`, sketch: "The answer is the green curve." }[this.kind] ?? `The answer is ${this.says}.`;
    const said = { number: `You said ${Number(guess).toLocaleString("en", { maximumSignificantDigits: 12, useGrouping: this.says.includes(",") })}`, choice: `You said ${guess}` }[this.kind] ?? "Yours is dotted";
    const isRight = this.kind === "number" ? Number(guess) === parseFloat(this.says.replaceAll(",", "")) : guess === this.says;
    this.present(false, guess === null ? truth : `${said}. ${isRight ? "That is right." : truth}`.replaceAll("..", "."));
  }

  // The words that give the answer away are those marked .answer, up to the next prediction.
  present(isOpen, verdict) {
    this.isOpen = isOpen;
    this.form.classList.toggle("kde-is-asking", isOpen);
    this.form.querySelector(".kde-controls").disabled = isOpen;
    write(this.box.querySelector("[role=status]"), verdict);
    const parts = [...document.querySelectorAll(".kde-guess, .answer")];
    for (const words of parts.slice(parts.indexOf(this.box) + 1)) {
      if (!words.matches(".answer")) break;
      words.toggleAttribute("inert", isOpen);
    }
  }

  // Draw a guess that is a place or a sketch, and then the answer, over the first plot.
  draw({ stage, controls, positions }) {
    if (!this.answer) return;
    this.sheet ??= this.newSheet();
    if (!stage.hasAxes || !(this.isOpen || controls.every(({ still }, i) => still === positions[i]))) return this.sheet.remove();
    if (this.sheet.parentNode !== stage.plots[0]) stage.plots[0].append(this.sheet);
    const [[left, right], [bottom, top]] = ["x", "y"].map((axis) => stage.ends(axis));
    const at = ({ x, y }) => `${stage.pixel("x", x)},${stage.pixel("y", y)}`;
    const trace = (marked, cross) => {
      if (Array.isArray(marked)) return `M${marked.filter(({ x }) => Math.abs(2 * stage.pixel("x", x) - left - right) <= right - left + 1).map(at).join(" ")}h0`;
      if (marked.y === undefined) return `M${stage.pixel("x", marked.x)},${top}V${bottom}`;
      if (marked.x === undefined) return `M${left},${stage.pixel("y", marked.y)}H${right}`;
      return `M${at(marked)}${cross ? "m-8,-8l16,16m0,-16l-16,16" : "m-8,0a8,8 0 1 0 16,0a8,8 0 1 0 -16,0"}`;
    };
    const paths = [this.guess && ["kde-yours", trace(this.guess)], !this.isOpen && ["kde-answer", trace(this.answer, true)]].filter(Boolean);
    this.sheet.innerHTML = `<svg viewBox="0 0 ${stage.size(0).join(" ")}">${paths.map(([name]) => `<path class="${name}"/>`).join("")}</svg>`;
    this.sheet.querySelectorAll("path").forEach((path, i) => path.setAttribute("d", paths[i][1]));
    this.sheet.inert = !this.isOpen;
  }

  newSheet() {
    const label = `Your ${this.kind === "sketch" ? "sketch" : "mark"}: use the arrow keys`;
    const sheet = make("div", new DocumentFragment(), { class: `kde-sheet kde-${this.kind}`, role: "application", tabindex: 0, "aria-label": label });
    const point = (event) => {
      const box = sheet.getBoundingClientRect();
      const [width, height] = this.form.figure.stage.size(0);
      this.mark((width * (event.clientX - box.x)) / box.width, (height * (event.clientY - box.y)) / box.height);
    };
    if (this.kind === "place") sheet.addEventListener("click", point);
    else {
      sheet.addEventListener("pointerdown", (event) => (sheet.setPointerCapture(event.pointerId), (this.pen = null), point(event)));
      sheet.addEventListener("pointermove", (event) => sheet.hasPointerCapture(event.pointerId) && point(event));
    }
    sheet.addEventListener("keydown", (event) => {
      const arrow = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
      if (!arrow) return;
      event.preventDefault();
      event.stopPropagation();
      const [[left, right], [bottom, top]] = ["x", "y"].map((axis) => this.form.figure.stage.ends(axis));
      const [x, y] = this.pen ?? (this.kind === "sketch" ? [left, bottom] : [(left + right) / 2, (top + bottom) / 2]);
      this.mark(x + (arrow[0] * (right - left)) / KNOTS, y + (arrow[1] * (bottom - top)) / 20);
    });
    return sheet;
  }

  // Move the pen to a pixel. A sketch takes the heights of the stroke at each knot that it passes.
  mark(across, up) {
    const { stage } = this.form.figure;
    const [[left, right], [bottom, top]] = ["x", "y"].map((axis) => stage.ends(axis));
    const pen = [Math.min(right, Math.max(left, across)), Math.min(bottom, Math.max(top, up))];
    const place = (x, y) => ({ x: stage.value("x", x), y: stage.value("y", y) });
    if (this.kind === "place") this.guess = Object.fromEntries(Object.keys(this.answer).map((axis) => [axis, place(...pen)[axis]]));
    else {
      const knot = (x) => Math.round((KNOTS * (x - left)) / (right - left));
      const [from, to] = [this.pen ?? pen, pen];
      const [first, last] = [knot(from[0]), knot(to[0])];
      if (!this.guess) this.knots = [];
      for (let k = Math.min(first, last); k <= Math.max(first, last); k++) {
        this.knots[k] = place(left + (k * (right - left)) / KNOTS, first === last ? to[1] : from[1] + ((to[1] - from[1]) * (k - first)) / (last - first));
      }
      this.guess = this.knots.filter(Boolean);
    }
    this.pen = pen;
    this.draw(this.form.figure);
  }
}
