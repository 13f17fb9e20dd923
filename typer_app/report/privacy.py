"""Which attributes a site breaks its figures down by."""

from dataclasses import dataclass

from typer_app.settings import SiteSettings
from typer_app.store import Store
from typer_app.store.scorecard_queries import attribute_sizes

MOST_VALUES = 50
FEWEST_SPEAKERS = 3  # behind a row, where transcripts are private
_LONGEST_CATEGORY = 200


@dataclass(frozen=True)
class Breakdowns:
    shown: list[str]
    withheld: list[str]  # transcripts are private, and site.breakdowns does not list these
    too_varied: list[str]
    fewest: int  # speakers that a row needs


def breakdowns(store: Store, scoring_id: int, site: SiteSettings) -> Breakdowns:
    """An attribute with very many values, such as a path, is a label and not a category."""
    is_private = site.transcripts == "none"
    found = Breakdowns(["duration"], [], [], FEWEST_SPEAKERS if is_private else 1)
    for row in attribute_sizes(store, scoring_id):
        if row["different"] > MOST_VALUES or row["longest"] > _LONGEST_CATEGORY:
            found.too_varied.append(row["dimension"])
        elif is_private and row["dimension"] not in site.breakdowns:
            found.withheld.append(row["dimension"])
        else:
            found.shown.append(row["dimension"])
    return found
