"""Judge in bulk the rows whose numbers, in words or in figures, all came through as written."""

import polars as pl

from typer_app.measures.elements.finding import NUMBER_TYPE
from typer_app.text.numbers.parse_words import NumberReader

_CUT = "\ufdd3"  # a noncharacter, which no text holds
_PHRASE = pl.col("phrase")


def intact_as_written(rows: pl.DataFrame, reader: NumberReader) -> tuple[pl.DataFrame, pl.Series]:
    """Fast path: give the results of the rows that it can settle, and those rows' positions.

    The rows have no other elements, no turns and no alternatives. Each distinct phrase of number
    words is read once.

    Slow twin: `judging._row_by_row`.
    Held equal by `test_spelled_numbers_are_judged_as_on_the_slow_path`.
    """
    tokens = pl.concat([rows["ref_tokens"], rows["hyp_tokens"]]).str.split(" ").explode().unique()
    pattern = reader.phrase_pattern(tokens.drop_nulls().to_list())
    in_ref, in_hyp = (_phrases(rows, side, pattern) for side in ("ref_tokens", "hyp_tokens"))
    in_either = pl.concat([in_ref, in_hyp])
    phrases = in_either["phrase"].unique()
    runs = _runs(phrases, reader)
    unclear = [phrase for phrase in phrases if reader.needs_context(phrase.split(" "))]
    with_unclear = in_either.filter(_PHRASE.is_in(unclear))["position"]
    in_ref, in_hyp = (
        side.filter(_PHRASE.is_in(runs["phrase"].implode())) for side in (in_ref, in_hyp)
    )
    said, heard = (
        side.group_by("position").agg(_PHRASE.str.join("|")) for side in (in_ref, in_hyp)
    )
    heard_otherwise = said.join(heard, on=["position", "phrase"], how="anti")["position"]

    numbers = in_ref.join(runs, on="phrase", maintain_order="left_right").join(
        rows.select("position", "reference", "ref_tokens", "ops"),
        on="position",
        maintain_order="left",
    )
    token, text, ops = pl.col("token") + pl.col("start"), pl.col("text"), pl.col("ops")
    steps = ops.str.replace_all("I", "", literal=True).str.slice(token, pl.col("length"))
    # Punctuation between its words may cut a number in two.
    typed = pl.col("reference").str.to_lowercase().str.replace_all("-", " ", literal=True)
    is_cut = (pl.col("length") > 1) & (
        typed.str.count_matches(text, literal=True)
        != pl.col("ref_tokens").str.count_matches(text, literal=True)
    )
    doubted = numbers.filter(steps.str.contains("[^C]") | ops.str.contains("[^CSDI]") | is_cut)
    unsettled = pl.concat([with_unclear, heard_otherwise, doubted["position"]]).implode()
    is_settled = ~pl.col("position").is_in(unsettled)
    results = numbers.filter(is_settled).select(
        "position",
        occurrence=pl.int_range(pl.len(), dtype=pl.Int32).over("position", "text"),
        speaker=pl.lit(None, pl.String),
        element_type=pl.lit(NUMBER_TYPE),
        text=text,
        outcome=pl.lit("intact"),
        heard=text,
        token=token.cast(pl.Int32),
    )
    return results, rows.filter(is_settled)["position"]


def _phrases(rows: pl.DataFrame, side: str, pattern: str) -> pl.DataFrame:
    """List each phrase that may hold a number, with the index of its first token."""
    marked = (" " + pl.col(side) + " ").str.replace_all(pattern, f" {_CUT}${{1}}{_CUT}")
    # Phrases and the text between them take turns, and each of their tokens ends in a space.
    parts = rows.select("position", phrase=marked.str.split(_CUT)).with_columns(
        turn=pl.int_ranges(_PHRASE.list.len())
    )
    spaces = _PHRASE.str.count_matches(" ", literal=True).cast(pl.Int64)
    before = spaces.cum_sum() - spaces
    before_row = pl.when(pl.col("turn") == 0).then(before).forward_fill()
    return (
        parts.explode("phrase", "turn")
        .with_columns(token=before - before_row - 1)
        .filter(pl.col("turn") % 2 == 1)
        .select("position", _PHRASE.str.strip_chars_end(" "), "token")
    )


def _runs(phrases: pl.Series, reader: NumberReader) -> pl.DataFrame:
    """List the numbers within each phrase."""
    runs = [
        (phrase, run.start, len(run), " ".join(words[run.start : run.stop]))
        for phrase in phrases
        for words in [phrase.split(" ")]
        for run in reader.runs(words)
    ]
    schema = {"phrase": pl.String, "start": pl.Int64, "length": pl.Int64, "text": pl.String}
    return pl.DataFrame(runs, schema, orient="row")
