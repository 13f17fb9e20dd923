// Any two systems of a ranking, side by side. The verdicts come with the page; none is made here.
// publish/head_to_head.py describes the data.
(() => {
  const box = document.querySelector("[data-duels]");
  if (!box) return;
  const { systems, rows } = JSON.parse(box.dataset.duels);
  const { wordsIn, pieces, filled, number } = scorecard;
  const words = wordsIn(box);
  const make = (tag, className, ...children) => {
    const element = Object.assign(document.createElement(tag), { className });
    element.append(...children);
    return element;
  };
  const named = (at) => make("bdi", "", systems[at]);
  const scoped = (scope, cell) => Object.assign(cell, { scope });

  const VERDICTS = {
    w: { kind: "better" },
    n: { kind: "within_noise", label: words.withinNoise },
    f: { kind: "within_floor", note: words.withinFloor },
    u: { kind: "unsettled", label: words.unsettled, note: words.reversed },
    s: { kind: "unsettled", label: words.unsettled, note: words.otherScript },
    c: { kind: "not_covered", label: words.notCovered },
  };

  // The verdict on one row, with each system's rate and what stands beside it.
  function outcome({ cells, pairs }, one, other) {
    const figures = { [one]: cells[one], [other]: cells[other] };
    for (const [lower, higher] of [[one, other], [other, one]]) {
      const verdict = VERDICTS[cells[lower][2][higher]];
      if (!verdict) continue;
      const pair = pairs[`${lower} ${higher}`];
      if (pair) [lower, higher].forEach((system, side) => {
        figures[system] = [pair[side], pair[side + 2] ? filled(words.whereTranscribed, { rate: pair[side + 2] }) : ""];
      });
      return { ...verdict, figures, lower, winner: verdict.kind === "better" ? lower : null };
    }
    return { kind: "none", label: words.notTested, figures };
  }

  function rate([figure, detail], isWinner) {
    return make("td", isWinner ? "n main" : "n", figure, make("small", "", detail));
  }

  function verdictCell({ kind, label, note, lower }) {
    return make("td", "", make("span", `sc-tag sc-${kind}`, label ?? named(lower)), note ? make("small", "", ` ${note}`) : "");
  }

  function tally([overall, ...languages], one, other) {
    if (!languages.length) return [];
    const wins = (system) => number(languages.filter((row) => row.winner === system).length);
    const sentence = pieces(words.tally, { first: named(one), first_wins: wins(one), second: named(other), second_wins: wins(other) });
    return overall.kind === "not_covered" ? [...sentence, " ", words.partial] : sentence;
  }

  function draw(one, other) {
    if (one === other) return [make("p", "", words.sameSystem)];
    const outcomes = rows.map((row) => outcome(row, one, other));
    const headings = [["", words.language], ["n", named(one)], ["n", named(other)], ["", words.verdict]];
    const head = make("tr", "", ...headings.map(([kind, text]) => scoped("col", make("th", kind, text))));
    const body = rows.map(({ name, metric }, at) => make(
      "tr", "",
      scoped("row", make("th", at ? "" : "main", make("bdi", "", name), make("small", "", metric))),
      ...[one, other].map((system) => rate(outcomes[at].figures[system], outcomes[at].winner === system)),
      verdictCell(outcomes[at]),
    ));
    const table = make("table", "sc-data", make("thead", "", head), make("tbody", "", ...body));
    const scroll = Object.assign(make("div", "sc-scroll", table), { tabIndex: 0, role: "group", ariaLabel: words.title });
    return [
      make("p", "", ...tally(outcomes, one, other)),
      scroll,
      make("p", "sc-aside", outcomes[0].kind === "none" ? words.untested : ""),
    ];
  }

  const choices = [words.first, words.second].map((ariaLabel, chosen) => {
    const options = systems.map((name, at) => new Option(name, at, at === chosen, at === chosen));
    return Object.assign(make("select", "", ...options), { ariaLabel });
  });
  const result = make("div", "sc-table");
  const redraw = () => result.replaceChildren(...draw(...choices.map((choice) => Number(choice.value))));
  box.append(make("div", "sc-filter sc-duel-choice", ...pieces(words.choice, { first: choices[0], second: choices[1] })), result);
  box.addEventListener("change", redraw);
  addEventListener("pageshow", redraw);
  redraw();
})();
