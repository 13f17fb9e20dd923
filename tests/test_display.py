"""Results at a prompt, in a notebook, as a chart and in a paper."""

import json
import shutil
import subprocess
from html.parser import HTMLParser

import pytest
from asr_scorecard import compare, rank, score

from typer_app.display.latex import escaped

pytestmark = pytest.mark.slow

HOSTILE = r"[1] </script><b>a_b & 50% $x^2$ \input{nowhere} #~ --"
SAID = ["a b c d e f g h i j"] * 12
SAMPLE = {"speakers": range(12), "language": ["en", "fr"] * 6}


def with_errors(*counts):
    return [" ".join(["x"] * n + SAID[0].split()[n:]) for n in counts]


@pytest.fixture(scope="module")
def ranked():
    systems = {
        "best": with_errors(*[1, 1, 2, 2] * 3),
        "near": with_errors(*[2, 2, 1, 1] * 2, 2, 2, 2, 1),
        HOSTILE: with_errors(*[7, 8, 8, 7] * 3),
    }
    return rank(SAID, systems, **SAMPLE)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts, self.open = [], [], None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.open = tag

    def handle_endtag(self, tag):
        self.open = None

    def handle_data(self, text):
        self.texts.append((self.open, text))


def test_a_notebook_shows_the_worst_alignments_as_text():
    result = score(["a b", "c d e"], ["a b", "c <img/src=x> e f"], normalizer="none")
    page = Page(result._repr_html_())
    assert [pair for pair in page.texts if pair[0] in ("del", "ins")] == [
        ("del", "d"),
        ("ins", "<img/src=x>"),
        ("ins", "f"),
    ]
    assert "img" not in page.tags
    assert "40.0%" in repr(result)
    assert len(repr(result).splitlines()) <= 6


def test_a_name_stays_text_in_a_notebook_and_in_a_chart(ranked):
    assert ("bdi", HOSTILE) in Page(ranked._repr_html_()).texts
    chart = ranked.chart().to_dict()
    assert "</script>" not in json.dumps(chart)
    (rows,) = chart["datasets"].values() if "datasets" in chart else [chart["data"]["values"]]
    assert [(row["value"], row["kind"]) for row in rows] == [
        (15, "best"),
        (pytest.approx(100 * 19 / 120, abs=1e-3), "tied"),
        (75, "behind"),
    ]


def test_a_table_for_a_paper_marks_the_best_and_the_tied(ranked):
    latex = ranked.to_latex()
    overall = dict(line.split(" & ")[:2] for line in latex.splitlines() if " & " in line)
    assert overall["best"].startswith(r"\textbf{15.0} ")
    assert overall["near"].startswith(r"15.8\textsuperscript{\dag{}} ")
    assert overall[escaped(HOSTILE)].startswith("75.0 ")
    assert score("a", "a").signature in latex


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs texlive-latex-recommended")
def test_the_tables_compile_and_print_a_name_as_it_is(ranked, tmp_path):
    from pypdf import PdfReader

    worse = with_errors(*[7, 8, 8, 7] * 3)
    results = [ranked, score(SAID, worse, **SAMPLE), compare(SAID, worse, SAID, **SAMPLE)]
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs}\begin{document}"
        + "\n".join(["", *(result.to_latex() for result in results), r"\end{document}"])
    )
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    printed = "".join(page.extract_text() for page in PdfReader(tmp_path / "paper.pdf").pages)
    for part in ("[1]", "</script>", "&50%", "input{nowhere}", "--", "−75.0"):
        assert part in printed.replace(" ", "")
