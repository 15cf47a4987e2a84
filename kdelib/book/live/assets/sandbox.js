// A sandbox: the page keeps the state and moves its points; kdelib.sandboxes works out all the rest.
(() => {
  "use strict";

  const { ask, cost, statusLine, make } = kdePython;
  const REACH = 18; // pixels within which a finger takes hold of something
  const MOST_CENTERS = 7;

  class Sandbox {
    constructor(form, about) {
      Object.assign(this, about, { form, actions: [], inputs: new Map() });
      this.panel = make("div", document.body, { class: "kde-sandbox" });
      form.after(this.panel);
      this.words = make("p", this.panel, { role: "status" });
      this.bar = make("div", this.panel, { class: "kde-bar" });
      const start = make("button", this.bar, { type: "button", class: "kde-go" }, "Start the sandbox");
      this.show = statusLine(this.bar);
      this.show("status", cost());
      start.onclick = async () => {
        this.figure = kdeFigures.wake(form);
        await this.figure.ready;
        if (start.isConnected && (await this.update()) && start.isConnected) this.open();
      };
    }

    open() {
      this.bar.replaceChildren();
      this.show = () => {};
      this.controls.forEach((control) => this.add(control));
      this.sheet = make("div", this.figure.stage.plots[0], { class: `kde-board kde-${this.state.kind}` });
      this.sheet.onpointerdown = (event) => this.press(event);
      this.sheet.onpointermove = (event) => this.sheet.hasPointerCapture(event.pointerId) && this.pull(event);
      this.sheet.onlostpointercapture = () => this.release();
      this.sheet.onpointercancel = () => (this.tapped = null); // the finger was scrolling
      this.bar.querySelector("select, input").focus({ preventScroll: true });
    }

    add({ type, key, label, options, action, attributes }) {
      if (type === "button") return (make("button", this.bar, { type }, label).onclick = () => this.update(action));
      const holder = make("label", this.bar, { class: `kde-for-${type}` }, `${label} `);
      const input = make({ menu: "select", textarea: "textarea" }[type] ?? "input", holder, type === "menu" ? {} : { type, step: "any", ...attributes });
      options?.forEach((option) => make("option", input, {}, option));
      const property = type === "checkbox" ? "checked" : "value";
      input[property] = this.state[key];
      this.inputs.set(key, (value) => (input[property] = value));
      input.oninput = () => {
        this.state[key] = type === "range" ? input.valueAsNumber : input[property];
        this.update(action);
      };
    }

    // Moves that come while Python is working are answered together, by one more request.
    update(action) {
      if (action ? this.actions.at(-1) !== "edit" || action !== "edit" : !this.actions.length) this.actions.push(action);
      return (this.working ??= this.work().finally(() => (this.working = null)));
    }

    async work() {
      try {
        while (this.actions.length) {
          const state = { ...this.state, action: this.actions.shift() };
          const { changes, tables, words } = await ask("sandbox", { state }, (...news) => this.show(...news));
          Object.assign(this.state, changes);
          Object.entries(changes).forEach(([key, value]) => this.inputs.get(key)?.(value));
          this.words.textContent = words;
          await this.draw(tables);
        }
        return true;
      } catch (error) {
        this.actions = [];
        this.show("status", "");
        this.words.textContent = error.message;
      }
    }

    // The figure's own stock is kept too, so that it is saved, or laid out again, as it stands.
    draw(tables) {
      const { stock, stage } = this.figure;
      for (const [name, rows] of Object.entries(tables)) {
        stock[(stage.scene.panels[0].datasets[name] = `sandbox ${name}`)] = rows;
        stage.views[0].data(name, structuredClone(rows));
      }
      return stage.views[0].runAsync();
    }

    // The pointer in the data's units, and what of a table lies within reach of it, nearest first.
    locate({ clientX, clientY }) {
      const { stage } = this.figure;
      const [view, box] = [stage.views[0], this.sheet.getBoundingClientRect()];
      const board = view.scenegraph().root.items[0].items.find(({ name }) => name === "board_group").items[0];
      const zoom = stage.size(0)[0] / box.width;
      const [x, y] = [zoom * (clientX - box.x) - stage.corner("x") - board.x, zoom * (clientY - box.y) - stage.corner("y") - board.y];
      const [across, up] = ["board_x", "board_y"].map((name) => view.scale(name));
      const within = (value, length) => Math.max(0, Math.min(length, value));
      const near = (name) => view.data(name).map((row, i) => [Math.hypot(across(row.x) - x, up(row.y) - y), i])
        .filter(([gap]) => gap < REACH).sort((a, b) => a[0] - b[0]).map(([, i]) => i);
      const place = [across.invert(within(x, board.width)), up.invert(within(y, board.height))];
      return { place: place.slice(0, this.state.kind === "density" ? 1 : 2), near, isOn: y <= board.height + REACH };
    }

    press(event) {
      const { place, near, isOn } = this.locate(event);
      if (!isOn) return;
      const { state } = this;
      this.sheet.setPointerCapture(event.pointerId);
      state.dragging = true;
      if (state.kind === "density") {
        const [i] = near("points");
        this.held = i === undefined ? null : [state.points, i];
        this.tapped = { place, i, x: event.clientX };
      } else if (state.tool === "places centres") {
        const isShown = state.method === "k-means";
        this.inputs.get("method")((state.method = "k-means"));
        const i = (isShown ? near("centers")[0] : undefined) ?? (state.centers.length < MOST_CENTERS ? state.centers.push(place) - 1 : undefined);
        this.held = i === undefined ? null : [state.centers, i];
        this.update("edit");
      } else this.pull(event);
    }

    pull(event) {
      const { place, near } = this.locate(event);
      const { state } = this;
      if (this.tapped && Math.abs(event.clientX - this.tapped.x) < 4) return;
      this.tapped = null;
      if (this.held) this.held[0][this.held[1]] = place;
      else if (state.tool === "paints" && state.points.length < this.most) {
        state.points.push(place.map((at) => Math.max(0, Math.min(10, at + 0.7 * (Math.random() - Math.random())))));
      } else if (state.tool === "erases" && !this.working) { // what is drawn is then what is in the state
        for (const key of state.method === "k-means" ? ["points", "centers"] : ["points"]) {
          const gone = near(key);
          state[key] = state[key].filter((_, i) => !gone.includes(i));
        }
      } else return;
      this.update("edit");
    }

    // Among the density's points, a tap adds one or deletes one, and a drag moves one.
    release() {
      const { state, tapped } = this;
      const count = state.points.length;
      if (tapped && state.tool === "adds" && count < this.most) state.points.push(tapped.place);
      if (tapped?.i !== undefined && state.tool === "deletes") state.points.splice(tapped.i, 1);
      this.held = this.tapped = null;
      state.dragging = false;
      this.update(state.points.length === count ? "" : "edit");
    }
  }

  for (const form of document.querySelectorAll("form.kde-figure")) {
    const data = form.querySelector("script").textContent;
    if (!data.includes('"datasets":{"sandbox":')) continue;
    const { scenes, stock } = JSON.parse(data);
    form.sandbox = new Sandbox(form, stock[scenes[0].panels[0].datasets.sandbox][0]);
  }
})();
