// Any two systems of a ranking, side by side. The verdicts come with the page; none is made here.
// publish/head_to_head.py describes the data.
(() => {
  const box = document.querySelector("[data-duels]");
  if (!box) return;
  const { systems, rows } = JSON.parse(box.dataset.duels);
  const make = (tag, className, ...children) => {
    const element = Object.assign(document.createElement(tag), { className });
    element.append(...children);
    return element;
  };
  const named = (at) => make("bdi", "", systems[at]);
  const scoped = (scope, cell) => Object.assign(cell, { scope });

  const VERDICTS = {
    w: { kind: "better" },
    n: { kind: "within_noise", words: "Within noise" },
    f: { kind: "within_floor", note: "by less than the human floor" },
    u: { kind: "unsettled", words: "Unsettled", note: "failed requests reverse the order" },
    c: { kind: "not_covered", words: "Not covered" },
  };

  // The verdict on one row, with each system's rate and what stands beside it.
  function outcome({ cells, pairs }, one, other) {
    const figures = { [one]: cells[one], [other]: cells[other] };
    for (const [lower, higher] of [[one, other], [other, one]]) {
      const verdict = VERDICTS[cells[lower][2][higher]];
      if (!verdict) continue;
      const pair = pairs[`${lower} ${higher}`];
      if (pair) [lower, higher].forEach((system, side) => {
        figures[system] = [pair[side], pair[side + 2] ? `${pair[side + 2]} where both transcribed` : ""];
      });
      return { ...verdict, figures, lower, winner: verdict.kind === "better" ? lower : null };
    }
    return { kind: "none", words: "Not tested", figures };
  }

  function rate([figure, detail], isWinner) {
    return make("td", isWinner ? "n main" : "n", figure, make("small", "", detail));
  }

  function verdictCell({ kind, words, note, lower }) {
    return make("td", "", make("span", `sc-tag sc-${kind}`, words ?? named(lower)), note ? make("small", "", ` ${note}`) : "");
  }

  function tally([overall, ...languages], one, other) {
    if (!languages.length) return [];
    const [first, second] = [one, other].map((system) => languages.filter((row) => row.winner === system).length);
    const partial = " One of them lacks some languages, so the overall rates are over those that both cover.";
    return [
      `Of ${languages.length} languages, `, named(one), ` is clearly better in ${first} and `, named(other), ` in ${second}.`,
      overall.kind === "not_covered" ? partial : "",
    ];
  }

  function draw(one, other) {
    if (one === other) return [make("p", "", "Choose two different systems.")];
    const outcomes = rows.map((row) => outcome(row, one, other));
    const headings = [["", "Language"], ["n", named(one)], ["n", named(other)], ["", "Which is better"]];
    const head = make("tr", "", ...headings.map(([kind, text]) => scoped("col", make("th", kind, text))));
    const body = rows.map(({ name, metric }, at) => make(
      "tr", "",
      scoped("row", make("th", at ? "" : "main", make("bdi", "", name), make("small", "", metric))),
      ...[one, other].map((system) => rate(outcomes[at].figures[system], outcomes[at].winner === system)),
      verdictCell(outcomes[at]),
    ));
    const table = make("table", "sc-data", make("thead", "", head), make("tbody", "", ...body));
    const scroll = Object.assign(make("div", "sc-scroll", table), { tabIndex: 0, role: "group", ariaLabel: "Head to head" });
    const untested = "A pair is tested where one of the two is among the first eight. The command scorecard compare tests any pair.";
    return [
      make("p", "", ...tally(outcomes, one, other)),
      scroll,
      make("p", "sc-aside", outcomes[0].kind === "none" ? untested : ""),
    ];
  }

  const choices = ["First system", "Second system"].map((ariaLabel, chosen) => {
    const options = systems.map((name, at) => new Option(name, at, at === chosen, at === chosen));
    return Object.assign(make("select", "", ...options), { ariaLabel });
  });
  const result = make("div", "sc-table");
  const redraw = () => result.replaceChildren(...draw(...choices.map((each) => Number(each.value))));
  box.append(make("div", "sc-filter sc-duel-choice", choices[0], "against", choices[1]), result);
  box.addEventListener("change", redraw);
  addEventListener("pageshow", redraw);
  redraw();
})();
