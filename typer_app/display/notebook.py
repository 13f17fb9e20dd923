"""Blocks and alignments as HTML for a notebook."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from jinja2 import Environment, StrictUndefined, Template

from typer_app.display.flat import BOLD_TONES, Blocks, flattened, printable
from typer_app.messages import message
from typer_app.report import score
from typer_app.store.queries.score import WorstUtterance


def as_html(blocks: Blocks, worst: Sequence[WorstUtterance]) -> str:
    """Write a report that needs no script or style sheet, since a notebook may drop those."""
    quotes = []
    for utterance in worst:
        alignment = utterance.alignment
        steps = score.worst_steps(alignment)
        quotes.append(
            {
                "label": score.worst_label(utterance),
                "steps": list(alignment[steps].steps()),
                "is_cut_before": steps.start > 0,
                "is_cut_after": steps.stop < len(alignment.ops),
            }
        )
    return _template().render(
        blocks=[(type(block).__name__, block) for block in flattened(blocks)],
        bold_tones=BOLD_TONES,
        quotes=quotes,
        worst_title=score.WORST_TITLE,
        key=message("What was said is struck out, and what the system wrote is underlined."),
    )


@cache
def _template() -> Template:
    environment = Environment(
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        finalize=lambda value: printable(value, keep="\n") if isinstance(value, str) else value,
    )
    source = files("typer_app.templates") / "notebook" / "result.html"
    return environment.from_string(source.read_text("utf-8"))
