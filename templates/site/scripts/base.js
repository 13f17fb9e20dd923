// Sorting, filtering and unfolding. Every page is complete without this script.
const scorecard = (() => {
  const collator = new Intl.Collator(undefined, { numeric: true });
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  // A search ignores the marks that writers often leave out: accents, tones, and Arabic and Hebrew
  // vowels. In Thai, Devanagari or kana a mark makes another word, so it stays.
  const OPTIONAL = /[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\ufe00-\ufe0f\u0640\u07fa\p{Cf}]|(?=\p{M})[\p{scx=Arab}\p{scx=Hebr}\p{scx=Nkoo}\p{scx=Adlm}]/gu;
  const ALIKE = { "’": "'", "‘": "'", "ʼ": "'", "ߴ": "'", "ߵ": "'", "ة": "ه", "ى": "ي", "ς": "σ" };
  const folded = (text) =>
    text.normalize("NFKD").toLowerCase().replace(OPTIONAL, "").normalize("NFC")
      .replaceAll("\u0e4d\u0e32", "\u0e33") // NFC does not put this Thai vowel together again
      .replace(/[’‘ʼߴߵةىς]/g, (letter) => ALIKE[letter]);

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
    // A table that shows only some of its rows sorts all of them itself.
    if (!table.dispatchEvent(new CustomEvent("sc-sort", { cancelable: true, detail: heading }))) return;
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
      remember({ [key]: field.value });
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
  // Back finds the folds as they were left, so the browser can scroll to the same place.
  const remember = (state) => history.replaceState({ ...history.state, ...state }, "");
  for (const id of history.state?.folds ?? []) document.getElementById(id)?.setAttribute("open", "");
  addEventListener("toggle", () => remember({ folds: [...document.querySelectorAll("details.sc-fold[open]")].map((fold) => fold.id) }), true);
  unfold(location.hash);
  addEventListener("hashchange", () => unfold(location.hash));
  addEventListener("click", (event) => unfold(event.target.closest("a")?.hash ?? ""));

  let opened = [];
  addEventListener("beforeprint", () => {
    opened = [...document.querySelectorAll("details.sc-fold:not([open])")];
    for (const fold of opened) fold.open = true;
  });
  addEventListener("afterprint", () => opened.forEach((fold) => (fold.open = false)));

  return { make, folded, wordsIn, pieces, filled, number, remember };
})();
