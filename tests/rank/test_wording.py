"""A ranking's words, made from records alone."""

from typing import get_args

import pytest

from typer_app.report.ranking_labels import reason
from typer_app.report.ranking_sentences import answer
from typer_app.store.queries.compare import WithoutRunaways
from typer_app.verdicts.entrants import Entrants
from typer_app.verdicts.rank import Contest, RankedSystem, ReasonCode

WITH = "With about 10 errors per 100 words, "


def system(name, standing, code=None, difference=0.03):
    return RankedSystem(
        scoring_id=ord(name), system=name, version="1", name=name, is_covered=True,
        rate=0.1, low=None, high=None, standing=standing, reason_code=code, verdict=None,
        difference=difference, p_value=None, floor=0.05, interval_unit="recording",
        rate_where_transcribed=0.02, leader_where_transcribed=0.04,
        without_runaways=WithoutRunaways(1, 0.07, 0.08) if code == "runaways" else None,
    )  # fmt: skip


def answered(systems, languages=(), *, are_some_apart=False, **overall):
    entrants = Entrants("calls", systems, [(None, [])] if are_some_apart else [], [])
    return answer(entrants, Contest(systems=systems, **overall), languages)


A, B_BEST, B_BEHIND = system("a", "best"), system("b", "best"), system("b", "behind")
ABSENT = system("z", "not_covered")


@pytest.mark.parametrize("leaders", [1, 2])
@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize("has_absent", [False, True])
@pytest.mark.parametrize("are_some_apart", [False, True])
def test_the_lead_names_every_limit_of_its_claim(leaders, is_weighted, has_absent, are_some_apart):
    systems = [A, B_BEHIND if leaders == 1 else B_BEST, *([ABSENT] if has_absent else [])]
    lead = answered(systems, are_some_apart=are_some_apart, is_weighted=is_weighted)
    verbs = ("a comes", "a and b come ") if are_some_apart else ("a has", "a and b share")
    assert lead.startswith(WITH + verbs[leaders - 1])
    assert ("lowest" in lead, "measured alike" in lead) == (not are_some_apart, are_some_apart)
    assert ("traffic mix" in lead, "cover every language" in lead) == (is_weighted, has_absent)
    assert ("2 systems" in lead) == (has_absent or are_some_apart)


@pytest.mark.parametrize(
    ("rivals", "doubt"),
    [
        ([B_BEHIND], "b is clearly behind."),
        ([B_BEHIND, system("c", "behind")], "The other 2 are clearly behind."),
        ([system("b", "tied", "noise")], "But b cannot be told apart from it overall."),
        (
            [system(name, "tied", "adjusted") for name in "bcde"],
            "But 4 other systems cannot be told apart from it overall.",
        ),
        (
            [system("b", "tied", "clear_only_alone")],
            "With this many systems in the ranking, b may be behind only by chance.",
        ),
        (
            [system("b", "tied", "under_floor")],
            "Overall, b is 3.0 points behind, which is less than human transcribers disagree.",
        ),
        (
            [system("b", "tied", "under_floor"), system("c", "tied", "under_floor", 0.04)],
            "Overall, b and c are up to 4.0 points behind, which is less than human transcribers "
            "disagree.",
        ),
    ],
)
def test_what_follows_the_lead(rivals, doubt):
    assert answered([A, *rivals]) == f"{WITH}a has the lowest overall rate. {doubt}"


def test_the_winners_of_other_languages_are_named_until_they_are_many():
    lost = [
        Contest(tag, systems=[system(winner, "best"), system("a", "behind")])
        for tag, winner in zip(["bm", "fr", "en", "de"], "bcde", strict=True)
    ]
    assert answered([A, B_BEHIND], lost[:2]).endswith(
        "But b is better in Bambara. In French, c is better."
    )
    assert answered([A, B_BEHIND], lost).endswith("But other systems are better in 4 languages.")


def test_every_reason_has_words_of_its_own():
    words = {code: reason(Contest(), system("b", "tied", code)) for code in get_args(ReasonCode)}
    assert len(set(words.values())) == len(words)
    assert words["too_few"] == "too few recordings to tell"
    assert "less than the 5.0% by which people disagree" in words["under_floor"]
    assert "2.0% against 4.0% where both transcribed" in words["order_reversed"]
