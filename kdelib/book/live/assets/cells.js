// Turns each block of code that the build offers into a cell that can be edited and run.
// The highlighted code stays until the reader reaches for it; a text area stands in while the editor loads.
(() => {
  "use strict";

  const { config, ask, stop, cost, statusLine, make, load } = kdePython;
  const cells = [];

  // Edits are kept as { code }, under the book's path, the page, and the figure or exercise.
  const kept = {
    key: (name) => `kdelib:edit:1:${new URL(config.root).pathname}${config.page}#${name}`,
    get(name) {
      try { return JSON.parse(localStorage.getItem(this.key(name))).code; } catch { return undefined; }
    },
    set(name, code) {
      try {
        if (code === undefined) localStorage.removeItem(this.key(name));
        else localStorage.setItem(this.key(name), JSON.stringify({ code }));
        return true;
      } catch { return false; }
    },
  };

  class Cell {
    constructor(block, offer) {
      this.listing = block.closest(".code-copy-outer-scaffold") ?? block;
      this.holder = block.closest(".kde-cell, .cell");
      this.original = block.querySelector("code").textContent;
      this.offer = offer;
      this.findResults();
      this.name = this.nameOf();
      this.build();
      const edit = kept.get(this.name);
      if (typeof edit === "string") this.write(edit);
      this.show("status", this.code === this.original ? cost(offer.files) : `Your edit was kept. ${cost(offer.files)}`);
    }

    // The cell's figures and text as the book has them. A figure's code moves into the figure.
    findResults() {
      const isFigure = this.holder.matches(".kde-figure-code");
      const scope = isFigure ? this.holder.previousElementSibling : this.holder;
      this.element = isFigure ? scope : (scope.querySelector("[id^=fig-]:has(figure)") ?? scope);
      this.figures = [...scope.querySelectorAll("form.kde-figure")];
      this.showing = [...this.figures];
      this.printed = [...scope.querySelectorAll(".cell-output:not(:has(form.kde-figure), .cell-output *)")];
      const code = isFigure ? this.holder : (this.listing.closest(".cell > details") ?? this.listing);
      if (this.element !== scope || isFigure) this.element.append(code);
    }

    // Names outlast the author's edits where they can, so that a reader's work does too.
    nameOf() {
      const home = this.element.closest("[id^=fig-], [id^=exr-]");
      const hash = [...this.original].reduce((sum, letter) => (31 * sum + letter.codePointAt(0)) >>> 0, 0);
      this.home = home?.id ?? `code-${hash}`;
      return `${this.home}/${cells.filter((cell) => cell.home === this.home).length}`;
    }

    build() {
      this.box = make("div", document.body, { class: "kde-runnable" });
      this.listing.replaceWith(this.box);
      this.editing = make("div", this.box, { class: "kde-editing" });
      this.editing.append(this.listing);
      this.area = make("textarea", this.editing, { "aria-label": "Python code", spellcheck: false, autocapitalize: "off" }, this.original);
      this.code = this.original;
      const bar = make("div", this.box, { class: "kde-bar" });
      const button = (text, onclick, attributes) => Object.assign(make("button", bar, { type: "button", ...attributes }, text), { onclick });
      this.runButton = button("Run", () => this.run(), { class: "kde-go", title: "Ctrl+Enter or Shift+Enter" });
      if (this.holder.dataset.check) button("Check", () => this.run(this.holder.dataset.check), { class: "kde-go" });
      this.stopButton = button("Stop", () => stop(), { hidden: "" });
      button("Start over", () => this.startOver());
      this.show = statusLine(bar);
      this.output = make("div", this.box, { class: "kde-results", "aria-live": "polite" });

      this.area.addEventListener("focus", () => this.openEditor());
      this.area.addEventListener("pointerdown", ({ clientX: x, clientY: y }) => (this.touched = { x, y }));
      this.area.addEventListener("input", () => this.changed(this.area.value));
      this.editing.addEventListener("keydown", (event) => {
        if (event.key.length === 1) event.stopPropagation(); // or Quarto's search would take f, s and /
        if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey || event.shiftKey)) return;
        event.preventDefault();
        this.run();
      });
      this.editing.addEventListener("keyup", (event) => event.stopPropagation());
      const fold = this.box.closest("details.code-fold");
      fold?.addEventListener("toggle", () => fold.open && this.openEditor());
      retitle(fold, "Edit and run the code");
    }

    async openEditor() {
      if (document.activeElement === this.area) this.editing.classList.add("kde-plain");
      try { await load(config.editor); } catch { return; } // the text area will do
      if (this.view) return;
      const [focused, anchor, head] = [document.activeElement === this.area, this.area.selectionStart, this.area.selectionEnd];
      const label = "Python code. To leave, press Escape and then Tab.";
      this.view = kdeEditor({ parent: this.editing, code: this.code, label, onChange: (code) => this.changed(code) });
      this.listing.remove();
      this.area.remove();
      if (!focused) return;
      const pointed = this.touched && this.code === this.original && anchor === head && this.view.posAtCoords(this.touched);
      this.view.dispatch({ selection: pointed ? { anchor: pointed } : { anchor, head } });
      this.view.focus();
    }

    changed(code) {
      this.code = code;
      delete this.holder.dataset.verdict;
      if (!kept.set(this.name, code === this.original ? undefined : code)) this.show("status", "This browser is not keeping your edits.");
    }

    write(code) {
      this.view?.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert: code } });
      this.area.value = code;
      this.editing.classList.toggle("kde-plain", code !== this.original);
      this.changed(code);
    }

    startOver() {
      if (this.busy) stop();
      this.job = null;
      this.write(this.original);
      this.output.replaceChildren();
      this.figures.forEach((form, i) => this.place(form, i));
      this.printed.forEach((part) => (part.hidden = false));
      this.element.classList.remove("kde-stale");
      this.show("status", this.view ? "This is the book's code again. Undo brings yours back." : "This is the book's code again.");
    }

    async run(check) {
      if (this.busy) return;
      const job = { ...this.offer, id: this.name, code: this.code, check };
      let drawn = 0, heard = false;
      const listen = (kind, text) => {
        if (kind === "status" || kind === "progress") return this.show(kind, text);
        if (this.job !== job) return;
        if (!heard) this.clear();
        heard = true;
        if (kind === "figure") this.draw(text, job, drawn++);
        else this.print(kind, text);
      };
      this.job = job;
      this.setBusy(true);
      try {
        const { ok, verdict } = await ask("run", { job }, listen);
        if (!heard) this.clear();
        await Promise.all(this.drawing ?? []);
        this.element.classList.toggle("kde-stale", drawn < this.figures.length);
        this.show("status", !ok ? "There was an error." : heard ? "Done." : "Done, with nothing to show.");
        if (check) this.judge(ok && verdict);
      } catch (error) {
        if (this.job === job) this.show("status", error.message);
        if (this.job === job && !heard) this.output.replaceChildren(); // an earlier run's must not pass for this one's
      }
      this.setBusy(false);
    }

    setBusy(busy) {
      if (!busy && document.activeElement === this.stopButton) this.runButton.focus();
      this.busy = busy;
      this.stopButton.hidden = !busy;
      this.box.toggleAttribute("data-busy", busy);
    }

    judge(verdict) {
      if (typeof verdict === "boolean") this.holder.dataset.verdict = verdict ? "right" : "wrong";
      this.holder.dispatchEvent(new CustomEvent("kde-checked", { bubbles: true, detail: { verdict } }));
    }

    clear() {
      this.output.replaceChildren();
      this.printed.forEach((part) => (part.hidden = true));
      this.drawing = [];
    }

    // Kinds: "text", "error", and "check", after which text is the check's.
    print(kind, text) {
      const last = this.output.lastElementChild;
      if (kind === "text" && last?.matches(".kde-text, .kde-check")) last.append(text);
      else make("pre", this.output, { class: `kde-${kind}` }, text);
    }

    draw(html, job, chart) {
      const form = document.createRange().createContextualFragment(html).querySelector("form");
      form.source = (frame) => this.frames({ job, chart, frame, keep: false });
      if (chart < this.figures.length) this.place(form, chart);
      else this.output.append(form);
      this.drawing.push((async () => {
        if (!window.kdeFigures) await load(config.renderer); // the page had no figure
        const figure = kdeFigures.wake(form);
        await figure.ready;
        setTimeout(() => this.drawRest(figure, job, chart), 1000);
      })());
    }

    place(form, i) {
      if (this.showing[i] !== form) this.showing[i].replaceWith(form);
      this.showing[i] = form;
    }

    async frames(request) {
      const listen = (kind, text) => kind === "error" && this.output.lastElementChild?.textContent !== text && this.print(kind, text);
      try {
        return await ask("frames", request, listen);
      } catch (error) {
        if (this.job === request.job) this.show("status", error.message);
        return null;
      }
    }

    // A frame at a time, so that any other request can go between. Then the controls need Python no more.
    async drawRest(figure, job, chart) {
      const count = 1 + figure.controls.reduce((sum, { stride, texts }) => sum + stride * (texts.length - 1), 0);
      const next = (request) => this.job === job && kdePython.isUp() && this.frames({ job, chart, ...request });
      if (count > 1) {
        for (let frame = 0; frame < count; frame++) if (!(await next({ frame, keep: true }))) return;
        const whole = await next({ keep: false });
        if (!whole) return;
        figure.learn(whole);
        await figure.ready;
      }
      figure.form.dataset.whole = "";
    }
  }

  function retitle(fold, text) {
    const summary = fold?.querySelector("summary");
    if (summary?.textContent === "Code") summary.textContent = text;
  }

  for (const [id, offer] of Object.entries(config.offers)) {
    const block = document.getElementById(id);
    if (!offer.lacks) {
      cells.push(new Cell(block, offer));
    } else {
      const note = make("p", document.body, { class: "kde-notebook" }, `For the notebook: this code needs ${offer.lacks}, which the page does not have.`);
      (block.closest(".code-copy-outer-scaffold") ?? block).after(note);
      retitle(block.closest("details.code-fold"), "Code, for the notebook");
    }
  }
})();
