// Filters and orders all of a language's published passages, whichever page they are on.
(() => {
  const form = document.querySelector(".sc-finder");
  if (!form) return;
  const { make, folded, wordsIn, filled, number } = scorecard;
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
  let linked = {};
  let loading;

  function loaded() {
    return (loading ??= new Promise((resolve, reject) => {
      window.scorecardPassages = resolve;
      document.head.append(make("script", { src: index, charset: "utf-8", onerror: reject }));
    }).then((passages) => {
      for (const passage of passages) passage.text = folded([passage.id, passage.call, passage.speaker, passage.words].join(" "));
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

  const wordsOf = (text) => folded(text ?? "").split(/\s+/).filter(Boolean);

  function matches(wanted) {
    const sought = wordsOf(wanted.word);
    const isPair = ([said, written]) => said === (wanted.said ?? "") && written === (wanted.written ?? "");
    return (passage) =>
      sought.every((word) => passage.text.includes(word)) &&
      (!wanted.kind || passage.kinds?.includes(wanted.kind)) &&
      (!wanted.cause || passage.causes?.includes(wanted.cause)) &&
      (!wanted.element || passage.lost?.includes(wanted.element)) &&
      (!wanted.speaker || passage.speaker === wanted.speaker) &&
      (!wanted.call || (passage.call ?? passage.id) === wanted.call) &&
      (!(wanted.said || wanted.written) || passage.confusions?.some(isPair));
  }

  function row(passage) {
    if (!passage.html) return rowOf.get(passage.anchor);
    const link = make("a", { href: new URL(`${passage.page}#${passage.anchor}`, index) });
    link.append(make("bdi", { textContent: passage.id }));
    const name = make("th", { scope: "row" });
    const about = make("small");
    about.append(make("bdi", { textContent: passage.speaker }), passage.speaker && passage.place ? words.comma : "", passage.place ?? "");
    name.append(link, about);
    const errors = make("td", { className: "n main", textContent: number(passage.errors) });
    Object.assign(errors.dataset, { v: passage.errors, label: pageRows[0].cells[1].dataset.label });
    if ("change" in passage) errors.append(make("small", { textContent: filled(words.was, { errors: number(passage.errors - passage.change) }) }));
    const rate = make("td", { className: "n" });
    rate.dataset.v = "";
    const text = make("td", { className: "sc-text", innerHTML: passage.html, colSpan: table.tHead.rows[0].cells.length - 3 });
    for (const audio of text.querySelectorAll("audio")) audio.src = new URL(audio.getAttribute("src"), index);
    const made = make("tr");
    made.append(name, errors, rate, text);
    return made;
  }

  // Points to what was asked for, since a passage may hold many other errors.
  function point(wanted) {
    const sought = wordsOf(wanted.word);
    const cause = wanted.cause && form.elements.cause.selectedOptions[0].dataset.title;
    const unspaced = (text) => text.replaceAll(" ", "");
    const has = (error, tag, text) => {
      const side = error.querySelector(tag);
      return text ? side && unspaced(side.textContent).includes(unspaced(text)) : !side;
    };
    const isPair = (error) => (wanted.said || wanted.written) && has(error, "del", wanted.said) && has(error, "ins", wanted.written);
    for (const error of body.querySelectorAll(".S, .D, .I")) {
      error.classList.toggle("sc-hit", Boolean(error.title === cause || isPair(error)));
    }
    const ranges = [];
    const texts = document.createTreeWalker(body, NodeFilter.SHOW_TEXT);
    while (sought.length && texts.nextNode()) {
      for (const { 0: token, index: start } of texts.currentNode.data.matchAll(/\S+/g)) {
        if (!sought.some((word) => folded(token).includes(word))) continue;
        const node = texts.currentNode;
        ranges.push(new StaticRange({ startContainer: node, startOffset: start, endContainer: node, endOffset: start + token.length }));
      }
    }
    CSS.highlights?.set("sc-found", new Highlight(...ranges));
  }

  function described(count, total, wanted) {
    const chosen = LINKED.filter((name) => wanted[name]).map((name) => filled(words[name], { text: `\u2068${wanted[name]}\u2069` }));
    const counted = filled(words.count, { count: number(count), total: number(total) });
    const result = chosen.length ? filled(words.filtered, { name: counted, value: chosen.join(words.comma) }) : counted;
    return count ? result : filled(words.noMatch, { result });
  }

  const asked = () => Object.fromEntries(Object.entries({ ...linked, ...Object.fromEntries(new FormData(form)) }).filter(([, value]) => value));

  async function show(most = AT_ONCE) {
    const isAsked = () => Object.keys(asked()).length > 0;
    const passages = isAsked() ? await loaded().catch(() => null) : [];
    if (!passages) return void (output.value = words.notLoaded);
    const wanted = asked();
    const matching = isAsked() ? passages.filter(matches(wanted)).sort(ORDERS[wanted.sort ?? ""] ?? ORDERS[""]) : [];
    body.replaceChildren(...(isAsked() ? matching.slice(0, most).map(row) : pageRows));
    output.value = isAsked() ? described(matching.length, passages.length, wanted) : "";
    table.classList.toggle("sc-elsewhere", matching.length > 0 && matching.every((passage) => passage.html));
    more.hidden = matching.length <= most;
    more.onclick = () => show(most + 4 * AT_ONCE);
    for (const part of ofThisPage) part.hidden = isAsked();
    point(wanted);
    const address = new URL(location.href);
    address.search = new URLSearchParams(wanted);
    if (address.href !== location.href) history.replaceState(null, "", address);
  }

  function fromAddress() {
    const given = new URLSearchParams(location.search);
    linked = Object.fromEntries(LINKED.map((name) => [name, given.get(name)]));
    for (const field of form.querySelectorAll("[name]")) {
      offer(field.name, [given.get(field.name)]);
      field.value = given.get(field.name) ?? "";
    }
    if (Object.keys(asked()).length) show();
  }

  form.hidden = false;
  table.closest(".sc-scroll").after(more);
  form.oninput = () => show();
  form.onsubmit = (event) => event.preventDefault();
  form.onreset = () => {
    linked = {};
    setTimeout(show); // the fields are emptied after this event
  };
  form.addEventListener("focusin", () => loaded().catch(() => null));
  addEventListener("pageshow", fromAddress);
})();
