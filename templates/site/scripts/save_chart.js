// Saves a chart as an SVG file that stands alone, with its title, its key and the page's notice.
(() => {
  const model = document.getElementById("sc-save");
  const [MARGIN, LINE, LETTER] = [12, 16, 6.2];
  const words = (element) => element?.textContent.replace(/\s+/g, " ").trim() ?? "";

  function drawn(tag, attributes, ...children) {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.append(...children);
    return element;
  }

  function wrapped(text, width) {
    const most = Math.floor(width / LETTER);
    return text.match(new RegExp(`\\S.{0,${most - 1}}(?=\\s|$)|\\S{1,${most}}`, "gu")) ?? [];
  }

  // The page's colours are CSS variables, which a file of its own does not have.
  function withColours(chart) {
    const copy = chart.cloneNode(true);
    const originals = chart.querySelectorAll("*");
    copy.querySelectorAll("*").forEach((part, at) => {
      for (const name of ["fill", "stroke"]) {
        if (part.getAttribute(name)?.includes("var(")) part.setAttribute(name, getComputedStyle(originals[at])[name]);
      }
    });
    return copy;
  }

  function keyMark(key) {
    const look = getComputedStyle(key, "::before");
    const sign = look.content.replaceAll('"', "");
    const shape = key.className.match(/sc-shape-(\d)|sc-key-(dot|floor)/)?.slice(1).join("");
    const signs = { dot: "●", floor: "▍", 1: "●", 3: "◆", 4: "▲", 5: "✚", 6: "▼" };
    return drawn("tspan", { fill: sign ? look.color : look.backgroundColor }, `${sign || signs[shape] || "■"} `);
  }

  function standingAlone(figure) {
    const chart = [...figure.querySelectorAll("svg.sc-chart")].find((svg) => svg.getClientRects().length);
    const { width, height } = chart.viewBox.baseVal;
    const parts = [];
    let top = MARGIN;
    const { direction } = getComputedStyle(figure);
    const x = direction === "rtl" ? MARGIN + width : MARGIN;
    const line = (attributes, ...children) => parts.push(drawn("text", { x, direction, y: (top += LINE) - 4, ...attributes }, ...children));
    const lines = (text, attributes = {}) => wrapped(text, width).forEach((part) => line(attributes, part));

    lines(words(figure.querySelector("figcaption b")), { "font-weight": "bold" });
    lines(words(figure.querySelector("figcaption .sc-aside")));
    for (const key of figure.querySelectorAll(".sc-key")) line({}, keyMark(key), words(key));
    parts.push(drawn("g", { transform: `translate(${MARGIN} ${top + 4})` }, ...withColours(chart).childNodes));
    top += height + 8;
    lines(words(document.querySelector(".sc h1")).replace("¶", ""));
    lines(model.dataset.notice);

    const size = { width: width + 2 * MARGIN, height: top + MARGIN };
    const paper = drawn("rect", { ...size, fill: getComputedStyle(document.body).backgroundColor });
    const look = { "font-family": "sans-serif", "font-size": 11, fill: getComputedStyle(figure).color };
    return drawn("svg", { ...size, viewBox: `0 0 ${size.width} ${size.height}`, ...look }, paper, ...parts);
  }

  function save(figure) {
    const text = new XMLSerializer().serializeToString(standingAlone(figure));
    const href = URL.createObjectURL(new Blob([text], { type: "image/svg+xml" }));
    const name = words(figure.querySelector("figcaption b")).toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-");
    scorecard.make("a", { href, download: `${name}.svg` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  for (const figure of document.querySelectorAll("figure.sc-plot:has(svg.sc-chart)")) {
    const button = model.content.firstElementChild.cloneNode(true);
    button.onclick = () => save(figure);
    figure.querySelector("figcaption").prepend(button);
  }
})();
