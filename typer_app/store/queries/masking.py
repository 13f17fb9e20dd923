"""Queries that find what a site must not show: card numbers, and folders in ids."""

from collections.abc import Mapping

from typer_app.store.connection import Row, Store
from typer_app.store.schema import statement


def languages(store: Store) -> list[str]:
    return store.values("select distinct language from base.scoring_languages")


def vocabulary(store: Store) -> list[str]:
    """List every token that has a letter, once."""
    return store.values(
        "from (select distinct unnest(string_split(tokens, ' ')) as token from ("
        "select ref_tokens as tokens from base.aligned union select hyp_tokens from base.aligned"
        r")) where regexp_matches(token, '\pL')"
    )


def with_many_digits(
    store: Store, spelled: Mapping[str, int], fewest: int, fewest_in_a_call: int
) -> list[Row]:
    """Find the alignments with so many digits. `spelled` counts those of each number word."""
    parameters = [list(spelled), list(spelled.values()), fewest, fewest_in_a_call]
    return store.rows(statement("texts_with_many_digits"), parameters)


def element_texts(store: Store) -> list[str]:
    """List the decisive elements, which may hold a number that no transcript has."""
    return store.values(
        "select unnest([text, coalesce(nearest, '')]) from base.spot_check_items"
        " union select text from base.element_results"
    )


def revealing_labels(store: Store) -> list[str]:
    """List the ids and speaker labels that are paths or have the digits of a card number."""
    return store.values(statement("revealing_labels"))
