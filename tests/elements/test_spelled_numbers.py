import random
from pathlib import Path

import polars as pl
import pytest
from text.text_support import aligned

from typer_app.measures.element_settings import ElementSettings
from typer_app.measures.elements import judging
from typer_app.measures.elements.judging import judge_elements
from typer_app.text.numbers.cldr import spellings
from typer_app.text.numbers.parse_words import LINKS
from typer_app.text.resolve import resolve_normalizer

FAIR = resolve_normalizer("fair", {}, Path())
LISTED = {
    "ary": ["جوج", "khmsa o 3chrin", "بعشرين", "تلت مية", "و", "alf", "vingt", "3afak"],
    "bm": ["bi saba", "ni", "waa", "kɛmɛ fila", "tan", "kelen", "duuru"],
}


@pytest.mark.parametrize("language", [*LINKS, *LISTED])
def test_spelled_numbers_are_judged_as_on_the_slow_path(language, monkeypatch):
    rng = random.Random(26)
    numbers = [0, 1, 2, 5, 20, 21, 71, 80, 100, 101, 200, 1000, 1021, 10**6, 2 * 10**6, 3.5]
    words = LISTED.get(language) or sorted(
        {
            text
            for n in numbers
            for form in ("cardinal", "ordinal")
            for text in spellings(n, form, language)
        }
    )
    others = [*sorted(LINKS.get(language, ())), "7", "12%", "4th", "xq.", *["xq", "xz"] * 3]
    pairs = []
    for _ in range(100):
        said = [rng.choice(rng.choice([words, others])) for _ in range(rng.randint(1, 7))]
        heard = said.copy()
        at = rng.randrange(len(said))
        heard[at : at + rng.randrange(2)] = rng.choices(
            rng.choice([words, others]), k=rng.randrange(2)
        )
        pairs.append((rng.choice([" ", " ", " ", "; "]).join(said), " ".join(heard)))
    normalizer = FAIR
    rows = aligned(pairs, language, normalizer).with_columns(
        position=pl.int_range(pl.len(), dtype=pl.Int32),
        id=pl.lit("u"),
        reference=pl.Series([reference for reference, _ in pairs]),
        language=pl.lit(language),
    )
    fast = judge_elements(rows, normalizer, ElementSettings())
    monkeypatch.setattr(
        judging, "intact_as_written", lambda rows, _: (fast.clear(), rows["position"].clear())
    )
    slow = judge_elements(rows, normalizer, ElementSettings())
    assert set(fast["outcome"]) == {"intact", "lost"}
    assert fast.rows() == slow.rows()
