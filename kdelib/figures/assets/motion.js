// Marks glide from one frame to the next, so that the eye can follow one.
// A mark is the same mark if it is the same row of a layer that has kept its number of rows.

const stillness = matchMedia("(prefers-reduced-motion: reduce)");
const GLIDE = 400; // milliseconds
const GLIDING = ["x", "y", "x2", "y2", "width", "height", "size"];

// The items of each of kdelib's layers, by row.
function layersOf(stage) {
  const layers = new Map();
  const gather = (i, mark) => {
    if (mark.role === "scope" || mark.role === "frame") return mark.items.forEach((group) => group.items.forEach((inner) => gather(i, inner)));
    if (mark.role !== "mark" || mark.marktype === "image") return;
    const name = `${i} ${mark.name} ${mark.marktype}`;
    if (!layers.has(name)) layers.set(name, new Map());
    for (const item of mark.items) layers.get(name).set(item.datum._row, item);
  };
  stage?.views.forEach((view, i) => stage.scene.panels[i].own && gather(i, view.scenegraph().root));
  return layers;
}

const placeOf = (item) => Object.fromEntries(GLIDING.filter((key) => Number.isFinite(item[key])).map((key) => [key, item[key]]));

class Glide {
  // Note where the marks are, before the frame changes.
  constructor(stage, duration) {
    this.duration = duration;
    this.before = new Map([...layersOf(stage)].map(([name, rows]) => [name, new Map([...rows].map(([row, item]) => [row, placeOf(item)]))]));
  }

  start(stage) {
    this.views = stage.views;
    this.moves = [...layersOf(stage)].flatMap(([name, rows]) => {
      const before = this.before.get(name);
      return before?.size === rows.size ? [...rows].map(([row, item]) => ({ item, view: stage.views[parseInt(name)], from: before.get(row) ?? {}, to: placeOf(item) })) : [];
    }).filter(({ from, to }) => Object.keys(to).some((key) => key in from && from[key] !== to[key]));
    const began = performance.now();
    const step = (now) => {
      const t = Math.min(1, Math.max(0, now - began) / this.duration);
      this.request = t < 1 && requestAnimationFrame(step);
      return this.show(this.duration < GLIDE ? t : t * t * (3 - 2 * t)); // quick steps join up
    };
    return this.moves.length && step(began);
  }

  async show(t) {
    for (const { item, view, from, to } of this.moves) {
      for (const key in to) item[key] = t === 1 ? to[key] : (1 - t) * (from[key] ?? to[key]) + t * to[key];
      view.dirty(item);
    }
    await Promise.all(this.views.map((view) => (view.dirty(view.scenegraph().root.items[0]), view.runAsync())));
  }

  // Put every mark where its frame has it.
  finish() {
    if (!this.request) return;
    this.request = cancelAnimationFrame(this.request);
    return this.show(1);
  }
}
