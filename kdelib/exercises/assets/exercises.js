// Marks the numbers and choices of an exercise, and keeps a reader's entries in their browser.
(() => {
  "use strict";

  // What a typed number could mean. A lone comma before three digits has two readings.
  function decimals(text) {
    const whole = (mark) => new RegExp(`^[1-9]\\d{0,2}([${mark}]\\d{3})+`);
    const grouped = (marks, point) => {
      const [head] = text.match(whole(marks)) ?? [];
      return head && new RegExp(`^([${point}]\\d*)?$`).test(text.slice(head.length))
        ? [Number(head.replace(/\D/g, "") + text.slice(head.length).replace(",", "."))]
        : [];
    };
    const plain = /^(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i.test(text) ? [Number(text.replace(",", "."))] : [];
    const readings = [...grouped(",", "."), ...grouped(" '’", ".,"), ...plain];
    return readings.length ? readings : grouped(".", ",");
  }

  function magnitudes(text) {
    const [, whole = 0, top, bottom] = text.match(/^(?:(\d+) )?([\d.,e+-]+) ?\/ ?([\d.,e+-]+)$/i) ?? [];
    if (!top) return decimals(text);
    return decimals(top).flatMap((a) => decimals(bottom).map((b) => Number(whole) + a / b));
  }

  // Takes 0,75 and 75% and 3/4 and ¾, with a currency before or a unit after.
  function readings(typed, inPercent) {
    const text = typed.replace(/[¼-¾⅐-⅞]/g, " $&").normalize("NFKC")
      .replace(/[−–]/g, "-").replace(/⁄/g, "/").replace(/\s+/g, " ").replace(/(US)?[$€£]|^ ?([≈~=]|about|around|roughly)/gi, "").trim();
    const [, sign, digits = "", unit] = text.match(/^([+-]?) ?(.*[\d.,]) ?(%|[\p{L}° ]*)$/u) ?? [];
    const scale = (sign === "-" ? -1 : 1) * (/^(%|per ?cent)$/i.test(unit) && !inPercent ? 0.01 : 1);
    return magnitudes(digits).map((value) => scale * value).filter(Number.isFinite);
  }

  // The word of the first range that holds the answer, or null if it is right, as in marking.py.
  function mark(part, entry) {
    if (!entry.trim()) return "Not answered yet.";
    const ranges = JSON.parse(part.dataset.ranges);
    const inPercent = /\(%\)|in per ?cent/i.test(part.querySelector("label").textContent);
    const found = readings(entry, inPercent).map((value) => ranges.findIndex(([low, high]) => low <= value && value <= high));
    return found.length ? ranges[Math.min(...found)][2] : "Type one number, such as 0.25, 25% or 1/4.";
  }

  // Storage may be refused or full, and the exercise then works without it.
  function quietly(action) {
    try { return action(); } catch { return undefined; }
  }

  function start(form) {
    const parts = [...form.querySelectorAll(".kde-part")];
    const field = (part) => form.elements[part.querySelector("input").name];
    const place = `kdelib:answers:1:${location.pathname}#${form.dataset.exercise}`;

    function say(part, word) {
      part.dataset.state = word === "" ? "" : word ? "wrong" : "right";
      part.querySelector(".kde-word").textContent = word ?? "Right.";
      part.querySelector("input[type=text]")?.setAttribute("aria-invalid", Boolean(word));
    }

    // Entries are kept by each question's fingerprint, so a reworded question starts afresh.
    function keep() {
      const entries = parts.map((part) => [part.dataset.question, { entry: field(part).value, checked: Boolean(part.dataset.state) }]);
      quietly(() => localStorage.setItem(place, JSON.stringify(Object.fromEntries(entries))));
    }

    const kept = quietly(() => JSON.parse(localStorage.getItem(place)));
    for (const part of parts) {
      const { entry, checked } = kept?.[part.dataset.question] ?? {};
      if (typeof entry !== "string") continue;
      field(part).value = entry;
      if (checked && entry) say(part, mark(part, entry));
    }
    form.addEventListener("input", ({ target }) => {
      say(target.closest(".kde-part"), "");
      keep();
    });
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const begun = parts.filter((part) => field(part).value.trim());
      for (const part of begun.length ? begun : parts) say(part, mark(part, field(part).value));
      keep();
    });
    form.querySelector("button").disabled = false;
  }

  document.querySelectorAll("form.kde-answers").forEach(start);
})();
