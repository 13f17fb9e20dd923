// Filters and orders all of a language's published passages, whichever page they are on.
(() => {
  const form = document.querySelector(".sc-finder");
  if (!form) return;
  const { make, wordsIn, filled, number, remember } = scorecard;
  const words = wordsIn(form);
  const AT_ONCE = 50;
  const LINKED = ["said", "written", "call"]; // filters that only a link sets
  const index = new URL(form.dataset.index, location.href);
  const table = document.querySelector(".sc-found table");
  const body = table.tBodies[0];
  const pageRows = [...body.rows];
  const rowOf = new Map([...body.querySelectorAll("[id]")].map((anchor) => [anchor.id, anchor.closest("tr")]));
  const output = form.querySelector("output");
  const more = make("button", { type: "button", className: "sc-more", textContent: words.more, hidden: true });
  const ofThisPage = document.querySelectorAll(".sc-pages, .sc-found .sc-source");
  const place = (passage) => passage.anchor.slice(1).split("-").map(Number);
  const ORDERS = {
    "": (a, b) => b.errors - a.errors,
    worse: (a, b) => (b.change ?? 0) - (a.change ?? 0),
    better: (a, b) => (a.change ?? 0) - (b.change ?? 0),
    spoken: (a, b) => place(a)[0] - place(b)[0] || place(a)[1] - place(b)[1],
  };
  const collator = new Intl.Collator(undefined, { numeric: true });
  const headings = [...table.tHead.rows[0].cells];
  const COLUMNS = ["id", "errors", "rate", "words"]; // what each heading sorts by
  let column; // such as "rate", or "-rate" for the highest first
  let shown = AT_ONCE;
  let linked = {};
  let loading;

  function loaded() {
    return (loading ??= new Promise((resolve, reject) => {
      window.scorecardPassages = resolve;
      document.head.append(make("script", { src: index, charset: "utf-8", onerror: reject }));
    }).then((passages) => {
      for (const passage of passages) passage.text = findWords.searchable([passage.id, passage.call, passage.speaker, passage.words].join(" | "));
      offer("speaker", passages.map((passage) => passage.speaker));
      return passages;
    }));
  }

  function offer(name, values) {
    const select = form.elements[name];
    if (!select?.options) return;
    const known = new Set([...select.options].map((option) => option.value));
    for (const value of new Set(values)) if (value && !known.has(value)) select.add(new Option(value, value));
  }

  const isPairOf = (wanted) => ([said, written]) => said === (wanted.said ?? "") && written === (wanted.written ?? "");

  function orderOf(wanted) {
    const name = wanted.column?.replace("-", "");
    if (!COLUMNS.includes(name)) return ORDERS[wanted.sort ?? ""] ?? ORDERS[""];
    const sign = wanted.column === name ? 1 : -1;
    return ({ [name]: a }, { [name]: b }) => {
      if (a === undefined || b === undefined) return (a === undefined) - (b === undefined);
      return sign * (typeof a === "number" ? a - b : collator.compare(a, b));
    };
  }

  function matches(wanted) {
    const sought = findWords.terms(wanted.word ?? "");
    return (passage) =>
      sought.every((word) => passage.text.includes(word)) &&
      (!wanted.kind || passage.kinds?.includes(wanted.kind)) &&
      (!wanted.cause || passage.causes?.includes(wanted.cause)) &&
      (!wanted.element || passage.lost?.includes(wanted.element)) &&
      (!wanted.speaker || passage.speaker === wanted.speaker) &&
      (!wanted.call || (passage.call ?? passage.id) === wanted.call) &&
      (!(wanted.said || wanted.written) || passage.confusions?.some(isPairOf(wanted)));
  }

  function row(passage) {
    if (!passage.html) return rowOf.get(passage.anchor).cloneNode(true);
    const link = make("a", { href: new URL(`${passage.page}#${passage.anchor}`, index) });
    link.append(make("bdi", { textContent: passage.id }));
    const name = make("th", { scope: "row" });
    const about = make("small");
    about.append(make("bdi", { textContent: passage.speaker }), passage.speaker && passage.place ? words.comma : "", passage.place ?? "");
    name.append(link, about);
    const errors = make("td", { className: "n main", textContent: number(passage.errors) });
    Object.assign(errors.dataset, { v: passage.errors, label: pageRows[0].cells[1].dataset.label });
    if ("change" in passage) errors.append(make("small", { textContent: filled(words.was, { errors: number(passage.errors - passage.change) }) }));
    const percent = passage.rate?.toLocaleString(document.documentElement.lang, { style: "percent" });
    const rate = make("td", { className: "n", textContent: percent ?? "" });
    if (percent) rate.dataset.label = pageRows[0].cells[2].dataset.label;
    const text = make("td", { className: "sc-text", innerHTML: passage.html, colSpan: table.tHead.rows[0].cells.length - 3 });
    for (const audio of text.querySelectorAll("audio")) audio.src = new URL(audio.getAttribute("src"), index);
    const made = make("tr");
    made.append(name, errors, rate, text);
    return made;
  }

  // Outlines what was asked for, since a passage may hold many other errors.
  function outline(made, passage, wanted) {
    const errors = [...made.querySelector(".sc-line").querySelectorAll(".S, .D, .I")];
    const cause = wanted.cause && form.elements.cause.selectedOptions[0].dataset.title;
    for (const error of errors) if (error.title === cause) error.classList.add("sc-hit");
    // From the last, because outlining one word cuts its phrase's text there.
    for (const [, , first, count, start, stop] of passage.confusions?.filter(isPairOf(wanted)).reverse() ?? []) {
      if (start === undefined) errors.slice(first, first + count).forEach((error) => error.classList.add("sc-hit"));
      else outlineWord(errors[first].firstChild.firstChild, start, stop);
    }
    return made;
  }

  function outlineWord(node, ...characters) {
    const [start, stop] = characters.map((count) => [...node.data].slice(0, count).join("").length);
    const range = new Range();
    range.setStart(node, start);
    range.setEnd(node, stop);
    range.surroundContents(make("span", { className: "sc-hit" }));
  }

  function described(matching, total, wanted) {
    const count = matching.length;
    const chosen = LINKED.filter((name) => wanted[name]).map((name) => filled(words[name], { text: `\u2068${wanted[name]}\u2069` }));
    const times = matching.flatMap((passage) => passage.confusions ?? []).filter(isPairOf(wanted)).length;
    if (times) chosen.push(filled(words.times, { count: number(times) }));
    const counted = filled(words.count, { count: number(count), total: number(total) });
    const result = chosen.length ? filled(words.filtered, { name: counted, value: chosen.join(words.comma) }) : counted;
    return count ? result : filled(words.noMatch, { result });
  }

  const asked = () => Object.fromEntries(Object.entries({ ...linked, column, ...Object.fromEntries(new FormData(form)) }).filter(([, value]) => value));

  async function show(most = AT_ONCE) {
    const isAsked = () => Object.keys(asked()).length > 0;
    const passages = isAsked() ? await loaded().catch(() => null) : [];
    if (!passages) return void (output.value = words.notLoaded);
    const wanted = asked();
    const matching = isAsked() ? passages.filter(matches(wanted)).sort(orderOf(wanted)) : [];
    body.replaceChildren(...(isAsked() ? matching.slice(0, most).map((passage) => outline(row(passage), passage, wanted)) : pageRows));
    output.value = isAsked() ? described(matching, passages.length, wanted) : "";
    table.classList.toggle("sc-elsewhere", matching.length > 0 && matching.every((passage) => passage.html));
    more.hidden = matching.length <= most;
    more.onclick = () => show(most + 4 * AT_ONCE);
    for (const part of ofThisPage) part.hidden = isAsked();
    findWords.highlight(body.querySelectorAll(".sc-line, dd"), findWords.terms(wanted.word ?? ""));
    headings.forEach((heading, at) => {
      if (COLUMNS[at] && column?.endsWith(COLUMNS[at])) heading.setAttribute("aria-sort", column[0] === "-" ? "descending" : "ascending");
      else heading.removeAttribute("aria-sort");
    });
    shown = most;
    const address = new URL(location.href);
    address.search = new URLSearchParams(wanted);
    if (address.href !== location.href) history.replaceState(history.state, "", address);
  }

  // Read now, since the browser's own scrolling on Back overwrites it before the page is shown.
  const left = history.state?.finder;

  async function fromAddress(event) {
    if (event.persisted) return; // the browser kept the page as it was
    const given = new URLSearchParams(location.search);
    linked = Object.fromEntries(LINKED.map((name) => [name, given.get(name)]));
    column = given.get("column");
    for (const field of form.querySelectorAll("[name]")) {
      offer(field.name, [given.get(field.name)]);
      field.value = given.get(field.name) ?? "";
    }
    if (!Object.keys(asked()).length) return;
    await show(left?.shown);
    if (left) scrollBy({ top: form.getBoundingClientRect().top - left.top, behavior: "instant" });
  }

  // The browser scrolls back before the index has loaded, when the rows are not there yet.
  const keepPlace = () => remember({ finder: { shown, top: form.getBoundingClientRect().top } });

  form.hidden = false;
  table.closest(".sc-scroll").after(more);
  form.oninput = ({ target }) => {
    if (target.name === "sort") column = null;
    show();
  };
  table.addEventListener("sc-sort", (event) => {
    const heading = event.detail;
    if (!Object.keys(asked()).length) return;
    event.preventDefault();
    column = (heading.getAttribute("aria-sort") === "descending" ? "-" : "") + (COLUMNS[heading.cellIndex] ?? "words");
    show(shown);
  });
  addEventListener("click", (event) => event.target.closest("a") && keepPlace(), true);
  addEventListener("scrollend", keepPlace);
  form.onsubmit = (event) => event.preventDefault();
  form.onreset = () => {
    linked = {};
    column = null;
    setTimeout(() => show()); // the fields are emptied after this event
  };
  form.addEventListener("focusin", () => loaded().catch(() => null));
  addEventListener("pageshow", fromAddress);
})();
