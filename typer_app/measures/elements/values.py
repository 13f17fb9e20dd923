"""Decide whether a bare number kept its value, however it was set among its neighbours."""

import unicodedata
from collections.abc import Iterator, Sequence

import regex

from typer_app.measures.elements.matching import Matcher, Search
from typer_app.text.numbers.digits import convention_of
from typer_app.text.numbers.parse_words import is_figure
from typer_app.text.numbers.phrasing import written_in_full

_AMOUNT = regex.compile(r"(?:(?<!\w)-)?\d+(?:[.,٫]\d+)*")
_FRACTION = regex.compile(r"[¼-¾⅐-⅞]")
_SIGN = regex.compile(r"[%‰\p{Sc}]")
_BOUND_OR_SLASH = regex.compile(r"[<>≤≥~±/]")
_ARABIZI = regex.compile(r"\p{Latin}{3}")
_CLOCK = regex.compile(r"(?<![\d.,:])(?:0(?=\d))?([01]?\d|2[0-4])[:.]([0-5]\d)(?![.,:]?\d)")
_STEM = 5  # letters that the forms of one word have in common


def may_hold_a_time(text: str) -> bool:
    """Tell whether `same_value` needs a number as it was typed, which is slow to trace."""
    return regex.search(r"\d[:.]\d", text) is not None


def same_value(
    ref: Sequence[str], in_ref: range, raw: str, hyp: Sequence[str], matcher: Matcher
) -> bool:
    """Tell whether the number at `in_ref` has its value, and its sign or unit, in `hyp`.

    `ref` and `hyp` are the stretch where the two differ. `raw` is the number as it was typed.
    """
    if convention_of(matcher.rules.language).digits_are_letters:
        hyp = [token for token in hyp if not _ARABIZI.search(token)]
    if matcher.rules.choices.extended_numbers:
        language = matcher.rules.language
        ref, hyp = ([written_in_full(token, language) for token in side] for side in (ref, hyp))
    if _is_part_of_a_figure(ref, in_ref, hyp, matcher):
        return True
    number = ref[in_ref.start : in_ref.stop]
    before, after = _amounts(ref[: in_ref.start], matcher), _amounts(ref[in_ref.stop :], matcher)
    hyp_amounts = _amounts(hyp, matcher)
    place = slice(len(before), max(len(hyp_amounts) - len(after), 0))
    if [amount for amount, _ in hyp_amounts[place]] not in _readings(number, raw, matcher):
        return False
    holders = [token for _, token in hyp_amounts[place]]
    if matcher.rules.choices.extended_numbers and _marks_differ(number, holders, ref, matcher):
        return False
    ref_signs, hyp_signs = (set(_SIGN.findall("".join(tokens))) for tokens in (number, holders))
    if ref_signs and hyp_signs:
        return ref_signs == hyp_signs
    # A sign or a unit on one side needs a word on the other that can stand for it.
    if ref_signs or hyp_signs:
        return _may_name(ref_signs | hyp_signs, hyp if ref_signs else ref, matcher)
    has_unit = any(token[0].isalpha() or token[-1].isalpha() for token in holders)
    return not has_unit or _has_word(ref, matcher) or _CLOCK.search(raw) is not None


def _marks_differ(
    number: Sequence[str], holders: Sequence[str], ref: Sequence[str], matcher: Matcher
) -> bool:
    """Tell whether a bound or a slash was changed, lost or added, as from `<4` to `>4`.

    One that was added is right where the reference says it in words.
    """
    said, written = (set(_BOUND_OR_SLASH.findall("".join(side))) for side in (number, holders))
    if said or not written:
        return said != written
    marked = filter(_BOUND_OR_SLASH.search, holders)
    return not all(any(matcher.leniency.places((token,), ref)) for token in marked)


def _amounts(tokens: Sequence[str], matcher: Matcher) -> list[tuple[str, str]]:
    """List each amount, with the token that holds it."""
    return [
        (matcher.values([amount])[0], unit.value)
        for unit in matcher.numbers.units(tokens)
        if not unit.doubtful
        for amount in _AMOUNT.findall(_FRACTION.sub(_in_digits, unit.value))
    ]


def _in_digits(fraction: regex.Match[str]) -> str:
    return " " + unicodedata.normalize("NFKC", fraction[0])


def _readings(number: Sequence[str], raw: str, matcher: Matcher) -> Iterator[list[str]]:
    """Give each way to read a number's amounts. The time 07:00 is also 7h00, 7.00 and 7."""
    yield [amount for amount, _ in _amounts(number, matcher)]
    if _CLOCK.search(raw):
        forms = [r"\1 \2", r"\1.\2"]
        if all(minutes == "00" for _, minutes in _CLOCK.findall(raw)):
            forms.append(r"\1")
        for form in forms:
            tokens = matcher.phrase(_CLOCK.sub(form, raw))
            yield [amount for amount, _ in _amounts(tokens, matcher)]


def _may_name(signs: set[str], tokens: Sequence[str], matcher: Matcher) -> bool:
    """Tell whether the tokens name these signs, in any inflection.

    Where a sign's names are not known, any word may be one.
    """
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
    ref: Sequence[str], in_ref: range, hyp: Sequence[str], matcher: Matcher
) -> bool:
    """Tell whether the number opens a phrase that is one figure in `hyp`: 3 of 3万 in 30000."""
    places = Search(ref, matcher).find((token,) for token in hyp if is_figure(token))
    return any(
        place.start == in_ref.start and not any(map(is_figure, ref[in_ref.stop : place.stop]))
        for place in places
        if place.stop > in_ref.stop
    )
