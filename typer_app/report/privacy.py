"""Which attributes a site breaks its figures down by."""

from dataclasses import dataclass

from typer_app.report.breakdowns import Breakdown
from typer_app.report.card import Scorecard
from typer_app.report.section import Section
from typer_app.settings import Settings
from typer_app.store import Row, Store, groups
from typer_app.store.groups import CROSS, DURATION, Dimension
from typer_app.wording import counted

MOST_VALUES = 50
FEWEST_SPEAKERS = 3  # behind a row, where transcripts are private
_LONGEST_CATEGORY = 200
_MOST_CROSSED = 12  # groups


@dataclass(frozen=True)
class Breakdowns:
    shown: list[str]
    withheld: list[str]  # transcripts are private, and site.breakdowns does not list these
    too_varied: list[str]
    fewest: int  # speakers that a row needs
    figures: Breakdown
    # The whole sample's groups. Numeric attributes are passed over: many are another tool's count
    # of these errors.
    named_groups: list[Row]

    def section(self, language: str | None = None) -> Section | None:
        notes = []
        if self.too_varied and not language:
            left_out = counted(len(self.too_varied), "attribute")
            notes.append(f"Not shown: {left_out} with too many values.")
        if self.withheld and not language:
            notes.append(f"Kept private: {counted(len(self.withheld), 'attribute')}.")
        if self.fewest > 1 and self.shown:
            notes.append(f"Rows with fewer than {self.fewest} speakers are left out.")
        return self.figures.section(language, *notes)


def breakdowns(store: Store, card: Scorecard, settings: Settings) -> Breakdowns:
    """An attribute with very many values, such as a path, is a label and not a category."""
    is_private, edges = settings.site.transcripts == "none", settings.scoring.duration_buckets
    shown, withheld, too_varied = [], [], []
    for each in groups.dimensions(store, card.scoring.scoring_id, edges):
        if each.groups > MOST_VALUES or each.longest > _LONGEST_CATEGORY:
            too_varied.append(each.name)
        elif each.groups < 2:
            continue
        elif is_private and each.name not in (DURATION, *settings.site.breakdowns):
            withheld.append(each.name)
        else:
            shown.append(each)
    names, fewest = [each.name for each in shown], FEWEST_SPEAKERS if is_private else 1
    crossed = [] if is_private else _crossed(shown)
    figures = Breakdown.read(store, card, names + crossed, edges, fewest)
    named = [row for each in shown if not each.is_numeric for row in figures.rates_of(each.name)]
    return Breakdowns(names, withheld, too_varied, fewest, figures, named)


def _crossed(shown: list[Dimension]) -> list[str]:
    """The two categories with fewest values, if they make a table that can be read."""
    categories = [each for each in shown if not each.is_numeric and each.name != DURATION]
    pair = sorted(categories, key=lambda each: each.groups)[:2]
    if len(pair) < 2 or pair[0].groups * pair[1].groups > _MOST_CROSSED:
        return []
    return [CROSS.join(each.name for each in pair)]
