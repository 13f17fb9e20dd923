// Any two systems of a ranking, side by side. The verdicts come with the page; none is made here.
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

  // A verdict is kept with the system that has the lower rate.
  function outcome(cells, one, other) {
    if (!cells[one] || !cells[other]) return { kind: "none", words: ["Not covered"] };
    for (const [lower, higher] of [[one, other], [other, one]]) {
      const letter = cells[lower][2][higher];
      if (letter === "w") return { kind: "better", words: [named(lower)], winner: lower };
      if (letter === "n") return { kind: "within_noise", words: ["Within noise"], isTied: true };
      if (letter === "f") return { kind: "within_floor", words: ["Within the human floor"], isTied: true };
    }
    return { kind: "none", words: ["Not tested"], isUntested: true };
  }

  function rate(cell, isWinner) {
    if (!cell) return make("td", "n", "–");
    return make("td", isWinner ? "n main" : "n", `${(100 * cell[0]).toFixed(1)}%`, make("small", "", cell[1]));
  }

  function tally(outcomes, one, other) {
    const count = (test) => outcomes.slice(1).filter(test).length;
    const [first, second] = [one, other].map((at) => count((each) => each.winner === at));
    if (outcomes.length === 1) return [];
    return [
      `Of ${outcomes.length - 1} languages, `, named(one), ` is clearly better in ${first} and `,
      named(other), ` in ${second}. They are tied in ${count((each) => each.isTied)}.`,
    ];
  }

  function draw(one, other) {
    if (one === other) return [make("p", "", "Choose two different systems.")];
    const outcomes = rows.map((row) => outcome(row.cells, one, other));
    const headings = [["", "Language"], ["n", named(one)], ["n", named(other)], ["", "Which is better"]];
    const head = make("tr", "", ...headings.map(([kind, text]) => scoped("col", make("th", kind, text))));
    const body = rows.map(({ name, metric, cells }, at) => make(
      "tr", "",
      scoped("row", make("th", at ? "" : "main", make("bdi", "", name), make("small", "", metric))),
      ...[one, other].map((system) => rate(cells[system], outcomes[at].winner === system)),
      make("td", "", make("span", `sc-tag sc-${outcomes[at].kind}`, ...outcomes[at].words)),
    ));
    const table = make("table", "sc-data", make("thead", "", head), make("tbody", "", ...body));
    const scroll = Object.assign(make("div", "sc-scroll", table), { tabIndex: 0, role: "group", ariaLabel: "Head to head" });
    const untested = "A pair is tested where one of the two is among the first eight. The command scorecard compare tests any pair.";
    return [
      make("p", "", ...tally(outcomes, one, other)),
      scroll,
      make("p", "sc-aside", outcomes.some((each) => each.isUntested) ? untested : ""),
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
