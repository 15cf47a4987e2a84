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

// Search works from disk, where Quarto cannot fetch its index: finish.py wrote it as a script.
if (location.protocol === "file:" && window.readSearchData) {
  let index;
  window.readSearchData = () => (index ??= new Promise((resolve, onerror) => {
    const onload = () => resolve(new Fuse(window.searchEntries, kFuseIndexOptions));
    document.head.append(Object.assign(document.createElement("script"), { src: offsetURL("search.js"), onload, onerror }));
  }));
}
