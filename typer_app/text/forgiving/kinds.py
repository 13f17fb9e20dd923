"""The kinds of forgiveness that a language's rules call for, in the order that they run."""

from functools import lru_cache

from typer_app.text.forgiving.hesitations import Hesitations
from typer_app.text.forgiving.letters import FreeLetters
from typer_app.text.forgiving.manding import Manding
from typer_app.text.forgiving.matcher import Matcher
from typer_app.text.forgiving.numbers import Numbers
from typer_app.text.forgiving.other_script import OtherScript
from typer_app.text.forgiving.past_hesitations import PastHesitations
from typer_app.text.forgiving.spacing import Spacing
from typer_app.text.forgiving.spellings import Spellings, Stems
from typer_app.text.rules import Rules


@lru_cache(maxsize=256)
def free_letters(rules: Rules) -> FreeLetters:
    """Give the fold that is applied to both sides before any matcher sees them."""
    return FreeLetters(rules)


@lru_cache(maxsize=256)
def matchers(rules: Rules) -> list[Matcher]:
    """List the matchers. Each gets the errors that those before it have left."""
    choices, letters = rules.choices, free_letters(rules)
    listed: list[Matcher] = []
    # First, since the others need correct words to tell where they are.
    if choices.latin_spellings:
        listed.append(OtherScript(rules))
    if rules.is_lenient:
        listed.append(Numbers(rules, letters))
    if choices.manding_sounds:
        listed.append(Manding(rules))
    if choices.spellings:
        listed.append(Spellings(rules, letters))
    if any("*" in group[0] for group in choices.spellings):
        listed.append(Stems(rules, letters))
    if choices.forgive_spacing:
        listed.append(Spacing(rules, letters))
    # Last, so that a hesitation is not taken to stand in the place of a word that is forgiven.
    if choices.hesitations:
        hesitations = Hesitations(rules, letters)
        listed = [*(PastHesitations(kind, hesitations.words) for kind in listed), hesitations]
    return listed
