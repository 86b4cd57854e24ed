// Adds the filter, the tabs and the evidence dialog. Without it, the page is one long document with links.
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const filter = document.getElementById("filter");
const boxes = all("[name=h]");
const dialog = document.querySelector("dialog");
const sections = all("section");
const words = new Map(all("[data-item]").map((item) => [item, (item.dataset.item || item.textContent).toLowerCase()]));

function applyFilter() {
  const chosen = boxes.filter((box) => box.checked).map((box) => box.value);
  const wanted = filter.q.value.toLowerCase().split(/\s+/);
  document.getElementById("every").setAttribute("aria-pressed", !chosen.length);
  const isChosen = (element) => !chosen.length || !element?.dataset.h || chosen.includes(element.dataset.h);
  for (const cell of all(".grid [data-h]")) cell.hidden = !isChosen(cell);
  const columns = all("#files thead [data-h]:not([hidden])").length;
  for (const heading of all(".group th")) heading.colSpan = 1 + columns;
  document.body.style.setProperty("--columns", columns);
  for (const [item, text] of words) {
    const harness = item.closest("[data-h]");
    const matches = wanted.every((word) => text.includes(word) || harness?.dataset.h.includes(word));
    // Without a search, a file that every chosen harness ignores is only noise.
    const isIgnored = item.matches("tr") && !filter.q.value && !item.querySelector("td:not([hidden], .ignored)");
    item.hidden = !matches || !isChosen(harness) || isIgnored;
  }
  for (const group of all("[data-group]")) group.hidden = !group.querySelector("[data-item]:not([hidden])");
  for (const section of sections) {
    const count = all("[data-item]:not([hidden], .faint)", section).length;
    document.querySelector(`nav [href="#${section.id}"] small`).textContent = count;
  }
  showSection();
}

function showSection() {
  const target = document.getElementById(location.hash.slice(1));
  const shown = target?.closest("section") ?? sections[0];
  for (const section of sections) section.hidden = section !== shown;
  for (const tab of all("nav a")) tab.ariaCurrent = tab.hash === `#${shown.id}` ? "page" : null;
  document.getElementById("nothing").hidden = Boolean(shown.querySelector("[data-item]:not([hidden])"));
  return target;
}

function followAddress() {
  const target = showSection();
  if (target?.matches("details")) {
    target.open = true;
    target.scrollIntoView();
  } else {
    scrollTo(0, 0);
  }
}

function showEvidence(link) {
  const row = link.closest("tr")?.querySelector("th").innerText.replace(/\s+/g, " ");
  const verdict = link.querySelector(".word")?.textContent;
  document.getElementById("subject").textContent = row ? `${row} in ${link.dataset.name}: ${verdict}` : link.textContent;
  document.getElementById("answer").textContent = link.title.replaceAll("`", "");
  const records = link.dataset.records.split(" ").filter(Boolean).map((id) => {
    const record = document.getElementById(id).cloneNode(true);
    record.removeAttribute("id");
    return Object.assign(record, { hidden: false, open: true });
  });
  document.getElementById("facts").replaceChildren(...records);
  dialog.showModal();
  dialog.scrollTop = 0;
}

function filterChanged() {
  applyFilter();
  // The address holds the filter, so that a view can be shared.
  const query = new URLSearchParams([...new FormData(filter)].filter(([, value]) => value)).toString();
  history.replaceState(null, "", `${location.pathname}${query && "?"}${query}${location.hash}`);
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-records]");
  if (link && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    showEvidence(link);
  } else if (event.target.id === "every") {
    for (const box of boxes) box.checked = false;
    filterChanged();
  } else if (event.target === dialog) {
    const { left, right, top, bottom } = dialog.getBoundingClientRect();
    if (event.x < left || event.x > right || event.y < top || event.y > bottom) dialog.close();
  }
});
filter.addEventListener("input", filterChanged);
filter.addEventListener("submit", (event) => event.preventDefault());
addEventListener("hashchange", followAddress);

const address = new URLSearchParams(location.search);
filter.q.value = address.get("q") ?? "";
for (const box of boxes) box.checked = address.getAll("h").includes(box.value);
for (const help of all(".help")) help.open = !matchMedia("(max-width: 36rem)").matches;
filter.hidden = false;
applyFilter();
followAddress();
