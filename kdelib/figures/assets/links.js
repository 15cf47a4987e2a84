// A figure's address: page.html?fig-name.h=0.5&fig-name.view=Stacks#fig-name
// People keep these. So a setting is named by draw's argument and given by its value, never by its
// position, and a link still works when the figure has gained a control or a step.

// Figures that have no label, or share one, are told apart by number.
function nameOf(form) {
  if (form.dataset.name) return form.dataset.name; // as it was when it was saved
  const holder = form.closest("[id^=fig-]");
  const i = [...(holder ?? document).querySelectorAll("form.kde-figure")].indexOf(form);
  return holder ? holder.id + (i > 0 ? `-${i + 1}` : "") : `figure-${i + 1}`;
}

const queryOf = (form) => new URLSearchParams(form.dataset.settings ?? location.search);
const isLinked = (form) => [...queryOf(form).keys()].some((key) => key.startsWith(`${nameOf(form)}.`));

// What the page's address says of a figure: a function from a setting's name to its value, or null.
function linked(form) {
  const [query, name] = [queryOf(form), nameOf(form)];
  return (key) => query.get(`${name}.${key}`);
}

function linkedPosition({ key, texts, values, kind }, given) {
  const word = given(key);
  const isNumber = values && kind !== "menu" && word && Number.isFinite(Number(word));
  return isNumber ? closest(values, Number(word)) : texts.includes(word) ? texts.indexOf(word) : null;
}

function applyLinked(stage, given) {
  for (const [view, name] of stage.bound) {
    try {
      if (given(name) !== null) view.signal(name, JSON.parse(given(name)));
    } catch {
      // a link that was cut short leaves that input as it was
    }
  }
}

const boundValues = (stage) => stage.bound.map(([view, name]) => [name, JSON.stringify(view.signal(name) ?? null)]);

function settingsOf({ form, controls, positions, stage }) {
  const ours = controls.map(({ key, kind, texts, values }, i) => [key, (values && kind !== "menu" ? values : texts)[positions[i]]]);
  const name = nameOf(form);
  return new URLSearchParams([...ours, ...boundValues(stage)].map(([key, value]) => [`${name}.${key}`, value]));
}

// Keep the open box of addresses true to the controls.
function showLinks(figure) {
  const { form, description } = figure;
  const box = form.querySelector(".kde-links");
  if (!box) return;
  const address = (page, hash) => Object.assign(new URL(page, location), { search: settingsOf(figure), hash }).href;
  const [link, snippet] = box.querySelectorAll("input");
  const anchor = form.closest(".reveal") ? location.hash : (form.closest("[id^=fig-]") ?? form.closest("[id]"))?.id ?? "";
  link.value = address(location.href, anchor);
  if (!snippet) return;
  const frame = document.createElement("iframe");
  const height = Math.ceil(form.offsetHeight - box.offsetHeight + 130); // with room for a caption
  Object.assign(frame, { src: address(form.dataset.embed, ""), title: description, width: "100%", height, loading: "lazy", style: "border: 0; max-width: 800px" });
  snippet.value = frame.outerHTML;
}

async function toggleLinks(figure, button) {
  const open = figure.form.querySelector(".kde-links");
  button.setAttribute("aria-expanded", !open);
  if (open) return open.remove();
  const box = make("div", figure.form.querySelector(".kde-controls"), { class: "kde-links" });
  const labels = ["Link to these settings", ...("embed" in figure.form.dataset ? ["HTML for your own page"] : [])];
  const inputs = labels.map((text) => {
    const label = make("label", box);
    make("span", label).textContent = text;
    return Object.assign(make("input", label, { readonly: "" }), { onfocus: ({ target }) => target.select() });
  });
  await figure.ready;
  showLinks(figure);
  inputs[0].focus();
  navigator.clipboard?.writeText(inputs[0].value).then(() => (inputs[0].previousSibling.textContent = "Link (copied)"), () => {});
}
