// Finds typed words in text of any script, and highlights them in aligned lines.
const findWords = (() => {
  const UNSPACED = /[\p{scx=Hani}\p{scx=Hira}\p{scx=Kana}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}\p{sc=Tibt}]/u;
  // A hyphen is a space, so "year-over-year" is that phrase however it is written.
  const searchable = (text) => scorecard.folded(text).replace(/[\p{Pd}\s]+/gu, " ");
  const terms = (typed) =>
    typed.split(/\s+/).map((word) => searchable(word).replace(/^[ "“«(]+|[ .,;:!?"”»)،؟。]+$/g, "")).filter(Boolean);

  // Reads one side of a line. Each code unit of `text` has the place of the letter that it came from.
  function sideOf(line, otherSide) {
    const nodes = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
    const places = [];
    let text = "";
    while (nodes.nextNode()) {
      const node = nodes.currentNode;
      if (node.parentElement.closest(otherSide)) continue;
      for (const { 0: letter, index } of node.data.matchAll(/\P{M}\p{M}*|\p{M}+/gu)) {
        const plain = searchable(letter);
        if (plain === " " && (text.endsWith(" ") || UNSPACED.test(text.slice(-2)))) continue;
        text += plain;
        while (places.length < text.length) places.push({ node, start: index, stop: index + letter.length });
      }
    }
    return { text, places };
  }

  function* rangesIn({ text, places }, term) {
    for (let at = text.indexOf(term); at >= 0; at = text.indexOf(term, at + term.length)) {
      // Letter by letter, since the other side's words may stand between them.
      for (const { node, start, stop } of new Set(places.slice(at, at + term.length))) {
        yield new StaticRange({ startContainer: node, startOffset: start, endContainer: node, endOffset: stop });
      }
    }
  }

  function highlight(lines, sought) {
    const found = new Highlight();
    for (const line of sought.length ? lines : []) {
      for (const side of [sideOf(line, "ins, .M > bdi"), sideOf(line, "del, .M > span")]) {
        for (const term of sought) for (const range of rangesIn(side, term)) found.add(range);
      }
    }
    CSS.highlights.set("sc-found", found);
  }

  // Firefox before 140 finds the words but cannot paint them.
  return { searchable, terms, highlight: CSS.highlights ? highlight : () => {} };
})();
