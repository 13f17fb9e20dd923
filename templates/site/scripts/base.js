// Sorting, filtering and unfolding. Every page is complete without this script.
const scorecard = (() => {
  const collator = new Intl.Collator(undefined, { numeric: true });
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  // Tones and accents are optional in a search, since few keyboards have them all.
  const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

  // The page gives a script its words, in the reader's language. `filled` puts values in their {slots}.
  const wordsIn = (element) => JSON.parse(element.dataset.words);
  const pieces = (wording, values) => wording.split(/\{(\w+)\}/).map((piece, at) => (at % 2 ? values[piece] : piece));
  const filled = (wording, values) => pieces(wording, values).join("");
  const number = (value) => value.toLocaleString(document.documentElement.lang);

  // The theme leaves its search dialog without a name.
  const search = document.querySelector(".md-search input");
  search?.closest(".md-search").setAttribute("aria-label", search.getAttribute("aria-label"));

  function sortKey(cell) {
    const value = cell ? cell.dataset.v : "";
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

  // One filter serves every table in its box.
  for (const box of document.querySelectorAll(".sc-filtered[data-words]")) {
    const rows = [...box.querySelectorAll("tbody tr")];
    if (rows.length < 2 || box.parentElement.closest(".sc-filtered")) continue;
    const texts = rows.map((row) => folded([...row.cells].map((cell) => cell.textContent).join(" ")));
    const words = wordsIn(box);
    const field = make("input", { type: "search", placeholder: words.filter, dir: "auto", ariaLabel: words.label });
    const count = make("output");
    const bar = make("div", { className: "sc-filter" });
    bar.append(field, count);
    // Kept in the history entry, because a browser restores no field that a script made.
    const key = `filter ${document.querySelectorAll("div.sc-filter").length}`;
    const apply = () => {
      const wanted = folded(field.value).split(/\s+/);
      rows.forEach((row, at) => (row.hidden = !wanted.every((word) => texts[at].includes(word))));
      const shown = rows.filter((row) => !row.hidden).length;
      count.value = field.value && filled(words.count, { count: number(shown), total: number(rows.length) });
    };
    field.oninput = () => {
      history.replaceState({ ...history.state, [key]: field.value }, "");
      apply();
    };
    addEventListener("pageshow", () => {
      field.value = history.state?.[key] ?? "";
      apply();
    });
    box.prepend(bar);
  }

  // On a phone these tables' rows are stacked, so each cell needs its heading.
  for (const table of document.querySelectorAll("table.sc-data:has(.sc-prose), .sc-stacked table")) {
    const headings = [...table.tHead.rows[0].cells].map((cell) => cell.textContent);
    for (const cell of table.querySelectorAll("td")) cell.dataset.label = headings[cell.cellIndex];
  }

  // One clip plays at a time.
  addEventListener("play", ({ target }) => document.querySelectorAll("audio").forEach((clip) => clip !== target && clip.pause()), true);

  function unfold(hash) {
    const fold = document.getElementById(hash.slice(1))?.closest("details");
    if (!fold || fold.open) return;
    fold.open = true;
    document.getElementById(hash.slice(1)).scrollIntoView();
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

  return { make, folded, wordsIn, pieces, filled, number };
})();
