"""Whether a bare number kept its value, however it was set among its neighbours."""

import unicodedata
from collections.abc import Iterator, Sequence

import regex

from typer_app.measures.elements.matching import Matcher, Search
from typer_app.text.numbers.digits import convention_of
from typer_app.text.numbers.parse_words import is_figure

_AMOUNT = regex.compile(r"(?:(?<!\w)-)?\d+(?:[.,٫]\d+)*")
_FRACTION = regex.compile(r"[¼-¾⅐-⅞]")
_SIGN = regex.compile(r"[%‰\p{Sc}]")
_ARABIZI = regex.compile(r"\p{Latin}{3}")
_CLOCK = regex.compile(r"(?<![\d.,:])(?:0(?=\d))?([01]?\d|2[0-4])[:.]([0-5]\d)(?![.,:]?\d)")
_STEM = 5  # letters that the forms of one word have in common


def same_value(
    ref: Sequence[str], said: range, written: str, hyp: Sequence[str], matcher: Matcher
) -> bool:
    """`ref` and `hyp` are the stretch where the two differ. `written` is the number as typed."""
    if convention_of(matcher.rules.language).digits_are_letters:
        hyp = [token for token in hyp if not _ARABIZI.search(token)]
    if _is_part_of_a_figure(ref, said, hyp, matcher):
        return True
    own = ref[said.start : said.stop]
    before, after = _amounts(ref[: said.start], matcher), _amounts(ref[said.stop :], matcher)
    heard = _amounts(hyp, matcher)
    place = slice(len(before), max(len(heard) - len(after), 0))
    if [amount for amount, _ in heard[place]] not in _readings(own, written, matcher):
        return False
    holders = [token for _, token in heard[place]]
    ours, theirs = (set(_SIGN.findall("".join(tokens))) for tokens in (own, holders))
    if ours and theirs:
        return ours == theirs
    # A sign or a unit on one side needs a word on the other that can stand for it.
    if ours or theirs:
        return _may_name(ours | theirs, hyp if ours else ref, matcher)
    has_unit = any(token[0].isalpha() or token[-1].isalpha() for token in holders)
    return not has_unit or _has_word(ref, matcher) or _CLOCK.search(written) is not None


def _amounts(tokens: Sequence[str], matcher: Matcher) -> list[tuple[str, str]]:
    """Each amount, and the token that holds it."""
    return [
        (matcher.values([amount])[0], unit.value)
        for unit in matcher.numbers.units(tokens)
        if not unit.doubtful
        for amount in _AMOUNT.findall(_FRACTION.sub(_in_digits, unit.value))
    ]


def _in_digits(fraction: regex.Match[str]) -> str:
    return " " + unicodedata.normalize("NFKC", fraction[0])


def _readings(own: Sequence[str], written: str, matcher: Matcher) -> Iterator[list[str]]:
    """A time of day has several: 07:00 is also 7h00, 7.00 and 7."""
    yield [amount for amount, _ in _amounts(own, matcher)]
    if _CLOCK.search(written):
        forms = [r"\1 \2", r"\1.\2"] + [r"\1"] * all(m == "00" for _, m in _CLOCK.findall(written))
        for form in forms:
            tokens = matcher.phrase(_CLOCK.sub(form, written))
            yield [amount for amount, _ in _amounts(tokens, matcher)]


def _may_name(signs: set[str], tokens: Sequence[str], matcher: Matcher) -> bool:
    """In any inflection. Where a sign's names are not known, any word may be one."""
    text = "".join(tokens)
    for sign in signs:
        known = [amounts.units.names_of(sign) for amounts in matcher.leniency.amounts]
        if not (matcher.reads_amounts and all(known)):
            return _has_word(tokens, matcher)
        names = set().union(*known)
        if not any(name[:_STEM] in text for name in names):
            return False
    return True


def _has_word(tokens: Sequence[str], matcher: Matcher) -> bool:
    return any(any(map(str.isalpha, unit.value)) for unit in matcher.numbers.units(tokens))


def _is_part_of_a_figure(
    ref: Sequence[str], said: range, hyp: Sequence[str], matcher: Matcher
) -> bool:
    """As the 3 of 3万 is of 30000."""
    places = Search(ref, matcher).find((token,) for token in hyp if is_figure(token))
    return any(
        place.start == said.start and not any(map(is_figure, ref[said.stop : place.stop]))
        for place in places
        if place.stop > said.stop
    )
