"""Checks that both browsers make."""

FROM_THE_LEFT = ["دابا", "ديالي", "le", "numéro", "commande", "نعرف", "بغيت"]
LEFT_EDGES = """(line, words) => words.map(word => {
    const texts = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
        const at = texts.currentNode.data.indexOf(word), range = new Range();
        if (at < 0 || texts.currentNode.parentElement.closest('ins')) continue;
        range.setStart(texts.currentNode, at);
        range.setEnd(texts.currentNode, at + word.length);
        return range.getBoundingClientRect().left;
    }
})"""
