"""A join that costs no memory in the usual case."""

import polars as pl


def left_join(left: pl.DataFrame, right: pl.DataFrame, key: str) -> pl.DataFrame:
    """Join a frame that has each key once. With the same keys in order, nothing is copied."""
    if left[key].equals(right[key]):
        return left.hstack(right.drop(key))
    return left.join(right, on=key, how="left", maintain_order="left")
