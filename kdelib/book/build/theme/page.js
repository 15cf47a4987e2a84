// Mends what Quarto's pages lack.

// The keyboard can reach whatever is too wide for its column and so scrolls.
addEventListener("DOMContentLoaded", () => {
  const watcher = new ResizeObserver((entries) => {
    for (const { target } of entries) {
      if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
    }
  });
  document.querySelectorAll("main :is(pre, table, math[display=block], .cell-output-display)").forEach((part) => watcher.observe(part));
});

// The heading that unfolds a callout is a button, for the keyboard and for screen readers too.
addEventListener("DOMContentLoaded", () => {
  for (const header of document.querySelectorAll(".callout-header[data-bs-toggle]")) {
    Object.assign(header, { role: "button", tabIndex: 0, ariaLabel: null });
    header.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      header.click();
    });
  }
});

// Search works from disk, where Quarto cannot fetch its index: finish.py wrote it as a script.
if (location.protocol === "file:" && window.readSearchData) {
  let index;
  window.readSearchData = () => (index ??= new Promise((resolve, onerror) => {
    const onload = () => resolve(new Fuse(window.searchEntries, kFuseIndexOptions));
    document.head.append(Object.assign(document.createElement("script"), { src: offsetURL("search.js"), onload, onerror }));
  }));
}

// Paper is white. The dark theme's sheets lie over the light ones, so print does without them.
document.querySelectorAll("link.quarto-color-alternate").forEach((sheet) => { sheet.media = "screen"; });

// A search result opens at the words that Quarto has marked, and not at the top of their section.
addEventListener("DOMContentLoaded", () => {
  const unwanted = "main :is(form, script, style, textarea, svg) mark";
  document.querySelectorAll(unwanted).forEach((mark) => mark.replaceWith(...mark.childNodes));
});
if (typeof kQuery === "string") {
  addEventListener("pageshow", async () => {
    await document.fonts.ready;
    const section = document.getElementById(decodeURIComponent(location.hash.slice(1)));
    const marks = [...(section ?? document).querySelectorAll("main mark")];
    const words = marks.find((mark) => mark.offsetParent && !mark.closest("details, pre, header, h2"));
    requestAnimationFrame(() => words?.scrollIntoView({ block: "center", behavior: "instant" }));
  }, { once: true });
}
