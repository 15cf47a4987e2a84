// Fills div.kde-your-data with a way to give a table, and shows the report on it.
// The file goes to the worker and nowhere else, and nothing of it is stored.
(() => {
  "use strict";

  const { config, ask, stop, cost, statusLine, make, load } = kdePython;
  const [MOST_BYTES, SECONDS] = [50e6, 180];
  const home = document.querySelector(".kde-your-data");
  home.replaceChildren();

  const labelled = (parent, words, tag, attributes) => {
    const id = `kde-your-${words.replace(/\W+/g, "-")}`;
    const field = make("div", parent, { class: "kde-field" });
    make("label", field, { for: id }, words);
    return make(tag, field, { id, ...attributes });
  };
  const zone = make("div", home, { class: "kde-drop kde-bar" });
  make("strong", zone, {}, "Your file never leaves this browser, and is not kept after you close the page.");
  const picker = labelled(zone, `Drop a CSV file or a workbook here, or pick one (${MOST_BYTES / 1e6} MB at most)`, "input", { type: "file" });
  const pasted = labelled(zone, "Or paste columns, with their names in the first row", "textarea", { rows: 3, spellcheck: false, autocomplete: "off", wrap: "off" });
  const choices = make("div", home, { class: "kde-bar kde-choices", hidden: "" });
  const columns = ["Column (x)", "Against (y)", "Groups (by)"].map((words) => labelled(choices, words, "select"));
  const [sheet, decimal] = ["Sheet", "Decimal mark"].map((words) => labelled(choices, words, "select"));
  decimal.append(new Option("From the file", ""), new Option("Point", "."), new Option("Comma", ","));
  const bar = make("div", home, { class: "kde-bar" });
  const button = (text, onclick) => Object.assign(make("button", bar, { type: "button", hidden: "" }, text), { onclick });
  const [saveButton, stopButton] = [button("Save the report", save), button("Stop", () => stop())];
  const show = statusLine(bar);
  const notes = make("div", home, { class: "kde-results", role: "alert" });
  const report = make("div", home, { class: "kde-report" });
  show("status", cost());

  let given, chosen, latest, pause;

  function take(file, isPasted = false) {
    given = { file, pasted: isPasted, token: Math.random() };
    (isPasted ? picker : pasted).value = "";
    [sheet.value, decimal.value, chosen, choices.hidden] = ["", "", null, true];
    if (file.size <= MOST_BYTES) return update();
    latest = null;
    present({ refusal: `Cannot read ${file.name}: it is over the page's limit of ${MOST_BYTES / 1e6} MB. Save fewer rows or columns, or use “kdelib report” on your own computer.` });
  }

  // The answer to the present choices, or nothing if they have changed meanwhile or Python failed.
  async function request(more) {
    const asked = (latest = { chosen, pasted: given.pasted, sheet: sheet.value || null, decimal: decimal.value || null, ...more });
    const listen = (kind, value) => asked === latest && show(kind, value);
    const setBusy = (busy) => (stopButton.hidden = !home.toggleAttribute("data-busy", busy));
    setBusy(true);
    try {
      const [reply] = await Promise.all([ask("report", { request: asked, file: given.file, token: given.token }, listen, SECONDS), window.kdeFigures || load(config.renderer)]);
      return asked === latest && reply;
    } catch (error) {
      listen("status", error.message);
    } finally {
      if (asked === latest || !latest) setBusy(false);
    }
  }

  async function update() {
    present({}); // the last report must not pass for this one
    const reply = await request();
    if (!reply) return;
    offer(reply);
    present(reply);
  }

  function offer(reply) {
    choices.hidden = false;
    chosen = reply.chosen;
    const [all, numerical] = [reply.columns ?? [], reply.numerical ?? []];
    const others = all.filter((name) => !numerical.includes(name));
    columns.forEach((select, i) => {
      select.replaceChildren(...(i ? [new Option("None", "")] : []));
      const groups = [["Numbers", numerical], ["Other columns", others]].filter(([, names]) => names.length);
      for (const [label, names] of i === 2 ? groups.reverse() : groups) make("optgroup", select, { label }).append(...names.map((name) => new Option(name, name)));
      select.value = chosen?.[i] ?? "";
      select.parentNode.hidden = !all.length;
    });
    if (reply.sheets && !sheet.value) sheet.replaceChildren(new Option("The first with numbers", ""), ...reply.sheets.map((name) => new Option(name, name)));
    sheet.parentNode.hidden = !sheet.value && !(reply.sheets?.length > 1);
  }

  function present({ page, refusal, doubts = [] }) {
    notes.replaceChildren();
    for (const doubt of doubts) make("pre", notes, { class: "kde-check" }, doubt);
    if (refusal) make("pre", notes, { class: "kde-check kde-error" }, refusal);
    const { body } = new DOMParser().parseFromString(page ?? "", "text/html"); // study.page has escaped the table's text
    for (const heading of body.querySelectorAll("h1, h2")) heading.replaceWith(make(heading.matches("h1") ? "h3" : "h4", body, {}, heading.textContent));
    report.replaceChildren(...(body.querySelector("main") ?? body).childNodes);
    saveButton.hidden = !page;
    show("status", page ? "The report is below." : "");
  }

  async function save() {
    const script = await fetch(config.root + config.renderer).then((response) => response.ok && response.text(), () => null);
    if (!script) return show("status", "The figures' script could not be fetched. Check your connection, and try again.");
    const { page } = (await request({ script })) || {};
    if (!page) return;
    const download = `${given.file.name.replace(/\.gz$/, "").replace(/\.[^.]*$/, "")}-report.html`;
    const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(new Blob([page], { type: "text/html" })), download });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
    show("status", `Saved as ${download}.`);
  }

  picker.onclick = () => (picker.value = ""); // the same file may have been mended
  picker.onchange = () => picker.files[0] && take(picker.files[0]);
  pasted.oninput = () => {
    clearTimeout(pause);
    if (pasted.value.trim()) pause = setTimeout(() => take(new File([pasted.value], "pasted.txt"), true), 400);
  };
  choices.onchange = ({ target }) => {
    const names = columns.map((select) => select.value || null);
    const picked = columns.indexOf(target); // it takes its column from any other menu but the first
    chosen = picked < 0 ? null : names.map((name, i) => (i && i !== picked && name === names[picked] ? null : name));
    update();
  };

  // A file dropped anywhere counts, or a near miss would leave the page.
  const hasFile = (event) => event.dataTransfer.types.includes("Files");
  addEventListener("dragover", (event) => hasFile(event) && (event.preventDefault(), zone.classList.add("kde-over")));
  addEventListener("dragleave", () => zone.classList.remove("kde-over"));
  addEventListener("drop", (event) => {
    if (!hasFile(event)) return;
    event.preventDefault();
    zone.classList.remove("kde-over");
    picker.files = event.dataTransfer.files;
    take(event.dataTransfer.files[0]);
    home.scrollIntoView({ block: "nearest" });
  });
})();
