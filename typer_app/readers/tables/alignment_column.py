"""The `alignment` column: scored pairs written as a JSON list."""

import polars as pl

from typer_app.readers.schema import ALIGNED_PAIR
from typer_app.readers.tables.text_table import TextTable

_PAIRS = pl.List(ALIGNED_PAIR)
_REMEDY = (
    'Write a list such as [{"op": "S", "ref": "red", "hyp": "bed"}]. The op is C, S, D or I; '
    "each side is one token; a D has no hyp and an I no ref."
)


def parse_alignments(table: TextTable, header: str) -> pl.Series:
    """Read each cell as a list of aligned steps, and refuse one that is not well formed."""
    cells = table.frame[header].str.strip_chars().replace("", None)
    lists = _decoded(cells)
    if lists is None:
        raise table.error(_first_unreadable(cells), "the alignment is not a JSON list", _REMEDY)
    op = pl.element().struct["op"].str.to_uppercase()
    ref, hyp = (pl.element().struct[side].replace("", None) for side in ("ref", "hyp"))
    well_formed = (
        op.is_in(["C", "S", "D", "I"])
        & ((op == "I") | ref.is_not_null())
        & (op.is_in(["C", "D"]) | hyp.is_not_null())
    )
    for row in (~lists.list.eval(well_formed.fill_null(False)).list.all()).arg_true():
        raise table.error(row, "a pair of the alignment is not well formed", _REMEDY)
    # Whatever marks the gap, such as `***` or `<eps>`, is not a word.
    pair = pl.struct(op=op, ref=pl.when(op != "I").then(ref), hyp=pl.when(op != "D").then(hyp))
    return lists.list.eval(pair)


def _decoded(cells: pl.Series) -> pl.Series | None:
    # A flat list of flat objects is all that is let through to Polars, which has no depth limit.
    string = r'"(?:[^"\\]|\\.)*"'
    flat_list = rf'^\[\s*(?:\{{(?:{string}|[^"\[\]{{}}])*\}}[\s,]*)*\]$'
    try:
        return cells.str.json_decode(_PAIRS) if cells.str.contains(flat_list).all() else None
    except pl.exceptions.PolarsError:
        return None


def _first_unreadable(cells: pl.Series) -> int:
    """Find the first bad cell by halving, since Polars does not say which it is."""
    if len(cells) == 1:
        return 0
    half = len(cells) // 2
    if _decoded(cells[:half]) is None:
        return _first_unreadable(cells[:half])
    return half + _first_unreadable(cells[half:])
