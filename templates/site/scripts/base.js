// Sorting, filtering and unfolding. Every page is complete without this script.
(() => {
  const collator = new Intl.Collator(undefined, { numeric: true });
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  // Tones and accents are optional in a search, since few keyboards have them all.
  const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

  // The theme leaves its search dialog without a name.
  document.querySelector(".md-search")?.setAttribute("aria-label", "Site search");

  function sortKey(cell) {
    const value = cell.dataset.v;
    if (value === undefined) return cell.textContent.trim();
    return value === "" ? null : Number(value);
  }

  function sortBy(table, heading) {
    const order = heading.getAttribute("aria-sort");
    const descends = order ? order === "ascending" : heading.classList.contains("n");
    for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", descends ? "descending" : "ascending");
    const keyed = [...table.tBodies[0].rows].map((row) => [sortKey(row.cells[heading.cellIndex]), row]);
    keyed.sort(([a], [b]) => {
      if (a === null || b === null) return (a === null) - (b === null);
      return (typeof a === "number" ? a - b : collator.compare(a, b)) * (descends ? -1 : 1);
    });
    table.tBodies[0].append(...keyed.map(([, row]) => row));
  }

  for (const table of document.querySelectorAll("table.sc-data")) {
    for (const heading of table.tHead.rows[0].cells) {
      const button = make("button", { type: "button", onclick: () => sortBy(table, heading) });
      button.append(...heading.childNodes);
      heading.append(button);
    }
  }

  for (const box of document.querySelectorAll(".sc-filtered")) {
    const rows = [...box.querySelector("tbody").rows];
    if (rows.length < 2) continue;
    const texts = rows.map((row) => folded(row.textContent));
    const words = make("input", { type: "search", placeholder: "Filter", dir: "auto" });
    const kind = make("select");
    const count = make("output");
    words.setAttribute("aria-label", "Filter the rows");
    kind.setAttribute("aria-label", "Kind of error");
    const kinds = { "": "Any kind of error", S: "Wrong words", D: "Dropped words", I: "Added words" };
    for (const [value, text] of Object.entries(kinds)) kind.add(new Option(text, value));
    const bar = make("div", { className: "sc-filter" });
    bar.append(words, ...(box.querySelector("[data-kinds]") ? [kind] : []), count);
    bar.oninput = () => {
      const wanted = folded(words.value).split(/\s+/);
      rows.forEach((row, at) => {
        const hasKind = !kind.value || row.querySelector(`[data-kinds*="${kind.value}"]`);
        row.hidden = !(hasKind && wanted.every((word) => texts[at].includes(word)));
      });
      count.value = `${rows.filter((row) => !row.hidden).length} of ${rows.length} on this page`;
    };
    box.prepend(bar);
  }

  function unfold(hash) {
    const fold = document.getElementById(hash.slice(1))?.closest("details");
    if (fold) fold.open = true;
  }
  unfold(location.hash);
  addEventListener("hashchange", () => unfold(location.hash));
  addEventListener("click", (event) => unfold(event.target.closest("a")?.hash ?? ""));

  let opened = [];
  addEventListener("beforeprint", () => {
    opened = [...document.querySelectorAll("details.sc-fold:not([open])")];
    for (const fold of opened) fold.open = true;
  });
  addEventListener("afterprint", () => opened.forEach((fold) => (fold.open = false)));
})();
