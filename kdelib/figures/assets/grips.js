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
    const probe = grips.find(({ controls }) => controls[0].drag === "probe");
    const nearest = (event) => grips.reduce((a, b) => (b.distance(event) < a.distance(event) ? b : a));
    const listen = (type, act) => figure.form.addEventListener(type, (event) => {
      if (figure.stage?.plots[0].contains(event.target) && !figure.form.guess?.isOpen) act(event, event.target.closest(".kde-grip"));
    });
    let held;
    if (!grips.length) return grips;
    // Grips are as big as a finger, so they overlap: the one on top need not be the one meant.
    listen("pointerdown", (event, onGrip) => onGrip && (held = nearest(event)).element.setPointerCapture(event.pointerId));
    listen("click", (event, onGrip) => onGrip || nearest(event).put(event));
    listen("pointermove", (event) => {
      if (held?.element.hasPointerCapture(event.pointerId)) held.put(event);
      else if (event.pointerType === "mouse" && !event.buttons && !probe?.pinned) probe?.follow(event);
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
    this.element = make("div", new DocumentFragment(), { class: "kde-grip", ...(kind === "handle" && spoken) });
    this.element.addEventListener("keydown", (event) => this.nudge(event));
  }

  // A probe follows the mouse only until the reader has put it somewhere.
  get pinned() {
    return this.figure.chosen.has(this.axes[0][1]);
  }

  distance({ clientX, clientY }) {
    const { x, y, width, height } = this.element.getBoundingClientRect();
    return Math.hypot(x + width / 2 - clientX, y + height / 2 - clientY);
  }

  // Where a value lies along an axis, as a share of the whole picture.
  share(axis, value) {
    const { stage } = this.figure;
    const edge = axis === "x" ? stage.ends("x")[1] - 14 : stage.ends("y")[0]; // clear of the y axis's labels
    return (value === undefined ? edge : stage.pixel(axis, value)) / stage.size(0)[Number(axis === "y")];
  }

  place() {
    const { controls, positions, stage } = this.figure;
    if (!stage.hasAxes) return this.element.remove();
    if (this.element.parentNode !== stage.plots[0]) stage.plots[0].append(this.element);
    const at = Object.fromEntries(this.axes.map(([axis, i]) => [axis, controls[i].values[positions[i]]]));
    this.element.style.left = `${100 * this.share("x", at.x)}%`;
    this.element.style.top = `${100 * this.share("y", at.y)}%`;
    if (!this.element.hasAttribute("role")) return;
    this.element.setAttribute("aria-valuenow", at.x);
    this.element.setAttribute("aria-valuetext", this.axes.map(([, i]) => controls[i].texts[positions[i]]).join(", "));
  }

  put(event) {
    this.axes.forEach(([, i]) => this.figure.chosen.add(i));
    this.follow(event);
  }

  follow({ clientX, clientY }) {
    if (!this.element.isConnected) return;
    const box = this.element.parentNode.getBoundingClientRect();
    const pointer = { x: (clientX - box.x) / box.width, y: (clientY - box.y) / box.height };
    this.figure.move(this.axes.map(([axis, i]) => [i, closest(this.figure.controls[i].values.map((value) => this.share(axis, value)), pointer[axis])]));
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

// The position of the number that is nearest to a target.
function closest(numbers, target) {
  const gaps = numbers.map((number) => Math.abs(number - target));
  return gaps.indexOf(Math.min(...gaps));
}
