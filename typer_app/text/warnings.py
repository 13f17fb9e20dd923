"""Text that would make a score mislead, and that the normalizer leaves as it is.

Where it fills much of a file and no setting can repair it, the file is refused.
"""

import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import polars as pl
import regex

from typer_app.errors import ScorecardError
from typer_app.languages import base_languages
from typer_app.text.bulk import beyond_ascii, normalized
from typer_app.text.garbled import GARBLED, repaired
from typer_app.text.markup import CLOCK
from typer_app.text.normalizer import Normalizer
from typer_app.text.rules import Rules
from typer_app.text.scripts import letter_of, letters_by_script, sample
from typer_app.text.settings import marks_in
from typer_app.text.warning_record import TextWarning
from typer_app.text.words import INAUDIBLE
from typer_app.wording import counted, quoted

SIDES = ("reference", "hypothesis")
_EXCERPT = 60

# Greek, Cyrillic and other letters that pass for Latin ones, ɛ, ɔ and ŋ among them.
_LATIN_LOOK = "[εϵͻηοινΑΒΕΗΙΚΜΝΟΡΤΧаеорсухіјѕєԑАВЕКМНОРСТХЄ]"
_LOOK_ALIKE = rf"\p{{Latin}}\p{{M}}*{_LATIN_LOOK}|{_LATIN_LOOK}\p{{M}}*\p{{Latin}}|[ↄᴐ]"
# Arabic and Persian keyboards type different letters for the same yeh and kaf.
_OTHER_KEYBOARD = {"ar": "[یک]", "ary": "[یک]", "arz": "[یک]", "fa": "[يك]", "ur": "[يك]"}
_LOST_LETTERS = "??? ??"
_MARKUP = "|".join(
    (
        r"</[a-z]+>|<br ?/?>|&(?:amp|nbsp|quot|apos|lt|gt|#[0-9]+);",  # HTML
        r"\x1b\[[0-9;]*m|\\u[0-9a-f]{4}|\\x[0-9a-f]{2}",  # terminal colours, escapes
        r"<\|[^ |]+\|>|▁",  # a model's own tokens
        rf"[0-9]:[0-9]{{2}}[.,][0-9]{{3}} --> |\[{CLOCK}(?: ?- ?{CLOCK})?\]",  # time stamps
    )
)
_TIME_OF_TURN = rf"(?m:^|  |\(){CLOCK}(?:\):?)?\n"  # on a line above its words
_PRINTED_OBJECT = r"""^b'.*'$|\{["']text["']:|Hypothesis\("""
_SPREADSHEET_TIME = r"^[0-9]{4}-[0-9]{2}-[0-9]{2} [0-9:]{8}$"  # what it made of 10:30
_MUCH_OF_A_FILE = 1 / 5  # of the utterances of a language
_GARBLED_WORDS = 1 / 100  # so that a long call is not refused for one word
_FEWEST_GARBLED = 3
_ROLES = "Agent|Customer|Caller|Client|Operator|Interviewer|Doctor|Patient|Conseill(?:er|ère)"
_KNOWN_LABEL = rf"\b(?:(?:Speaker|SPEAKER|spk)[ _]?[0-9A-Z]{{0,2}}|{_ROLES}|{_ROLES.upper()})\]? ?:"
_OPENING_LABEL = r"(?m)^ *\p{L}\w{0,20}(?: \w{1,20})? ?: "
_TAG = r"<\p{L}[\w-]{1,30}>|\[\p{Lu}[\p{Lu}_]{2,30}\]"
_ACCENTED = r"[\p{Latin}\p{Greek}][\u0300-\u036F\u1DC4-\u1DC9]"
_MANDING = {"bm", "dyu", "mnk", "emk", "man", "nqo"}
_BUCKWALTER_WORD = regex.compile(r"[a-z][AHSTZEY]|[A-Z][AHSTZEY][a-z]|[>|$*}][a-zA-Z]")


@dataclass(frozen=True)
class _Check:
    kind: str
    # Given one language's rows, those affected, each with the `example` to show.
    find: Callable[[pl.DataFrame, Rules], Iterator[pl.DataFrame]]
    problem: str
    remedy: str
    # Given the rows affected and all of their language, whether there is too much to score.
    is_too_much: Callable[[pl.DataFrame, pl.DataFrame], bool] = lambda affected, rows: False


def text_warnings(frame: pl.DataFrame, normalizer: Normalizer) -> list[TextWarning]:
    """Check a frame of id, reference, hypothesis and language under this normalizer."""
    frame = frame.select("id", "language", pl.col(SIDES).cast(pl.String).fill_null(""))
    parts = [_with_suspects(part) for part in frame.partition_by("language")]
    warnings = []
    for check in _CHECKS:
        affected = []
        for part in parts:
            rules = normalizer.rules(part["language"][0])
            for rows in filter(len, check.find(part, rules)):
                if rules.choices.damaged_text == "refuse" and check.is_too_much(rows, part):
                    raise _refusal(_warning(check, rows))
                affected.append(rows.select("id", "language", "example"))
        if affected:
            warnings.append(_warning(check, pl.concat(affected)))
    return warnings


def _refusal(warning: TextWarning) -> ScorecardError:
    return ScorecardError(
        f"{warning['message']} Utterance {quoted(warning['example_id'])} has "
        f"{quoted(warning['example'])}. A score of this text would be wrong.",
        warning["remedy"],
    )


def _is_much(affected: pl.DataFrame, rows: pl.DataFrame) -> bool:
    return affected.height >= _MUCH_OF_A_FILE * rows.height


def _is_much_garbled(affected: pl.DataFrame, rows: pl.DataFrame) -> bool:
    """Tell a damaged file from a model that now and then writes half a character."""
    texts = affected["damaged"]
    # A wrong decoding leaves no sound letter beyond ASCII beside its replacement characters.
    is_models = texts.str.contains(r"[\p{L}--\p{Latin}]") & texts.str.contains("\ufffd")
    texts = texts.filter(~is_models)
    garbled = texts.str.count_matches(rf"\S*(?:{GARBLED}|\?\?\?)\S*").sum()
    words = texts.str.count_matches(r"\S+").sum()
    is_dense = garbled >= max(_FEWEST_GARBLED, _GARBLED_WORDS * float(words))
    return is_dense and _is_much(affected.filter(~is_models), rows)


def _with_suspects(rows: pl.DataFrame) -> pl.DataFrame:
    """Mark the rows with rare characters, in one search that serves two checks."""
    pattern = f"{_look_alike(rows['language'][0])}|{GARBLED}"
    reference, hypothesis = (
        beyond_ascii(rows[side]).str.contains(pattern)
        | rows[side].str.contains(_LOST_LETTERS, literal=True)
        for side in SIDES
    )
    return rows.with_columns(suspect=reference | hypothesis)


def _warning(check: _Check, rows: pl.DataFrame) -> TextWarning:
    count = rows["id"].n_unique()
    languages = ", ".join(rows["language"].unique().sort())
    message = f"In {counted(count, 'utterance')} ({languages}), {check.problem}."
    return TextWarning(
        kind=check.kind,
        count=count,
        message=message,
        example_id=rows["id"][0],
        example=rows["example"][0],
        remedy=check.remedy,
    )


def _side_by_side(rows: pl.DataFrame) -> pl.DataFrame:
    reference, hypothesis = (pl.col(side).str.head(_EXCERPT) for side in SIDES)
    return rows.with_columns(example=pl.concat_str(reference, hypothesis, separator=" → "))


def _other_script(rows: pl.DataFrame, rules: Rules) -> Iterator[pl.DataFrame]:
    """Find hypotheses that have letters, but none of any script that their reference uses."""
    if rules.choices.latin_spellings:  # sound rules read the other script
        return
    if rules.choices.manding_sounds:
        rows = rows.filter(~pl.all_horizontal(pl.col(SIDES).str.contains(r"[\p{Latin}\p{Nko}]")))
    scripts = [letter_of(script) for script in letters_by_script(sample(rows["reference"]))]
    for letter in scripts:
        in_reference, in_hypothesis = (pl.col(side).str.contains(letter) for side in SIDES)
        rows = rows.filter(~(in_reference & in_hypothesis))
    if scripts and rows.height:
        reference, hypothesis = (_spoken(rows[side], rules) for side in SIDES)
        both_spoke = reference.str.contains("|".join(scripts)) & hypothesis.str.contains(r"\p{L}")
        # A character map may have converted the script.
        shared = [reference.str.contains(one) & hypothesis.str.contains(one) for one in scripts]
        yield _side_by_side(rows.filter(both_spoke, ~pl.any_horizontal(shared)))


def _spoken(texts: pl.Series, rules: Rules) -> pl.Series:
    return normalized(texts, rules).str.replace_all(r"\[.*?\]|<.*?>", "")


def _marks_on_one_side(
    rows: pl.DataFrame, rules: Rules, *, pattern: str, in_manding: bool | None = None
) -> Iterator[pl.DataFrame]:
    """Find the rows with more of these marks on the side that has a habit of them."""
    is_manding = not _MANDING.isdisjoint(base_languages(rules.language))
    if rules.choices.diacritics != "keep" or in_manding not in (None, is_manding):
        return
    rows = rows.filter(pl.col("reference") != "", pl.col("hypothesis") != "")
    if rules.choices.manding_sounds:  # marks then count only between two N'Ko texts
        rows = rows.filter(pl.all_horizontal(pl.col(SIDES).str.contains(r"\p{Nko}")))

    forgiven = "|".join("".join(map(marks_in, rules.choices.optional_marks))) or "^$"

    def marks(texts: pl.Series) -> pl.Series:
        return texts.str.normalize("NFD").str.replace_all(forgiven, "").str.count_matches(pattern)

    counts = {side: marks(sample(rows[side])) for side in SIDES}
    bare, marked = sorted(SIDES, key=lambda side: counts[side].sum())
    is_habit = counts[marked].sum() >= 3 and (counts[marked] > 0).sum() * 5 >= len(counts[marked])
    if is_habit and counts[marked].sum() > 10 * counts[bare].sum():
        yield _side_by_side(rows.filter(marks(rows[marked]) > marks(rows[bare])))


def _look_alike(language: str) -> str:
    keyboards = [_OTHER_KEYBOARD.get(base) for base in base_languages(language)]
    return "|".join([_LOOK_ALIKE, *filter(None, keyboards)])


def _look_alikes(rows: pl.DataFrame, rules: Rules) -> Iterator[pl.DataFrame]:
    if (suspects := rows.filter(pl.col("suspect"))).is_empty():
        return
    pattern = _look_alike(rules.language)
    for side in SIDES:
        words = suspects[side].str.extract_all(rf"\w{{0,20}}(?:{pattern})\w{{0,20}}").to_list()
        examples = [next(_unmapped(row_words, pattern, rules), None) for row_words in words]
        example = pl.Series(examples, dtype=pl.String)
        yield suspects.with_columns(example=example).drop_nulls("example")


def _unmapped(words: list[str], pattern: str, rules: Rules) -> Iterator[str]:
    settled = rules.choices.character_map.keys() | rules.choices.same_letters.keys()
    for word in words:
        scored = "".join(rules.tokens(word))
        for match in regex.findall(pattern, word):
            letter = regex.findall(r"[^\p{Latin}\p{M}]|[ↄᴐ]", match)[0]
            cases = {letter, letter.lower()}
            is_repaired = cases.isdisjoint(scored) or not regex.search(pattern, scored, regex.I)
            if cases.isdisjoint(settled) and not is_repaired:
                yield f"{word} ({letter} is U+{ord(letter):04X} {unicodedata.name(letter)})"


def _garbled(rows: pl.DataFrame, rules: Rules) -> Iterator[pl.DataFrame]:
    if (suspects := rows.filter(pl.col("suspect"))).is_empty():
        return
    damage = rf"\S{{0,20}}(?:{GARBLED}|{pl.escape_regex(_LOST_LETTERS)})\S{{0,20}}"
    for side in SIDES:
        example = pl.col(side).str.extract(damage, 0)
        affected = suspects.with_columns(example=example, damaged=side).drop_nulls("example")
        # A few repaired letters are no reason to trust a file that is damaged throughout.
        if rules.choices.look_alikes == "repair" and not _is_much_garbled(affected, rows):
            mended = pl.Series(map(repaired, affected[side]), dtype=pl.String)
            affected = affected.with_columns(example=mended.str.extract(damage, 0))
        yield affected.drop_nulls("example")


def _with_sign(rows: pl.DataFrame, sign: str) -> Iterator[tuple[str, pl.DataFrame]]:
    """Yield each side on which some texts match, with their rows."""
    for side in SIDES:
        if (has_it := rows[side].str.contains(sign)).any():
            yield side, rows.filter(has_it)


def _matching(
    rows: pl.DataFrame, rules: Rules, *, sign: str, pattern: str
) -> Iterator[pl.DataFrame]:
    """Find the texts that match a pattern. Each holds the sign, which is quicker to look for."""
    for side, suspects in _with_sign(rows, sign):
        example = pl.col(side).str.extract(pattern, 0).str.head(_EXCERPT)
        yield _where_scored(suspects.with_columns(example=example), rules)


def _markup(rows: pl.DataFrame, rules: Rules) -> Iterator[pl.DataFrame]:
    if rules.choices.markup == "keep":
        yield from _matching(rows, rules, sign=r"[<&\x1b\\▁:]", pattern=_MARKUP)


def _speaker_labels(rows: pl.DataFrame, rules: Rules) -> Iterator[pl.DataFrame]:
    """Find a role before a colon, or a name that opens lines too often to be speech."""
    for side, suspects in _with_sign(rows, ":"):
        openings = sample(suspects[side]).str.extract_all(_OPENING_LABEL).explode().drop_nulls()
        is_habit = (
            len(openings) >= max(3, 2 * openings.n_unique()) and suspects.height * 5 >= rows.height
        )
        pattern = f"{_KNOWN_LABEL}|{_OPENING_LABEL}" if is_habit else _KNOWN_LABEL
        label = pl.col(side).str.extract(pattern, 0).str.strip_chars()
        yield _where_scored(suspects.with_columns(example=label), rules)


def _unknown_tags(rows: pl.DataFrame, rules: Rules) -> Iterator[pl.DataFrame]:
    if not rules.choices.tags:  # the text is taken as it is, and in Buckwalter < and > are letters
        return
    for side, suspects in _with_sign(rows, r"[<\[]"):
        text = pl.col(side)
        suspects = suspects.filter(~text.str.contains("</", literal=True))  # which is markup
        tags = suspects.with_columns(example=text.str.extract_all(_TAG)).explode("example")
        yield _where_scored(tags, rules)


def _where_scored(rows: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """Keep the rows whose example the normalizer leaves in the text."""
    examples = rows["example"].drop_nulls().unique()
    if examples.is_empty():
        return rows.clear()
    scored = examples.filter(~normalized(examples, rules).is_in(["", INAUDIBLE]))
    return rows.filter(pl.col("example").is_in(scored.to_list()))


def _buckwalter(rows: pl.DataFrame, rules: Rules) -> Iterator[pl.DataFrame]:
    words = sample(rows["reference"]).str.join(" ").item().split()[:2000]
    telling = [word for word in words if word.isascii() and _BUCKWALTER_WORD.search(word)]
    is_buckwalter = len(telling) >= 3 and len(telling) * 4 > len(words)
    if is_buckwalter and rules.tokens("HD$*") != ["HD$*"]:
        affected = rows.filter(pl.col("reference").str.contains(_BUCKWALTER_WORD.pattern))
        yield affected.with_columns(example=pl.col("reference").str.head(_EXCERPT))


def _marks_check(pattern: str, remedy: str, in_manding: bool | None = None) -> _Check:
    return _Check(
        "marks_on_one_side",
        partial(_marks_on_one_side, pattern=pattern, in_manding=in_manding),
        "one side writes tones or diacritics that the other almost never does",
        remedy,
    )


_CHECKS = (
    _Check(
        "other_script",
        _other_script,
        "the hypothesis is in another script than the reference, so every word counts as wrong",
        "Have the system write the references' script. Where the two scripts match letter for "
        "letter, as in Serbian, a normalizer's character_map can convert them.",
    ),
    # Each remedy names only its own marks. Removing all would also make й an и, and é an e.
    _marks_check(
        r"[\u064B-\u0652\u0670]",
        "Vowel marks are optional, and fair forgives them where the language is Arabic. To leave "
        'them out in any language, give a normalizer diacritics = "collapse" and '
        'marks = ["U+064B-U+0652", "U+0670"].',
    ),
    _marks_check(
        r"[\u0591-\u05C7]",
        'Vowel points are optional. To leave them out, give a normalizer diacritics = "collapse" '
        'and marks = ["U+0591-U+05C7"].',
    ),
    _marks_check(
        r"[\u07EB-\u07F1]",
        'To count tones apart, extend the nko preset with diacritics = "separate". The '
        "nko-toneless preset leaves them out.",
    ),
    _marks_check(
        _ACCENTED,
        "Tone marks are optional. The bambara preset leaves them out, and with "
        'diacritics = "separate" it counts them apart.',
        in_manding=True,
    ),
    _marks_check(
        r"\p{Cyrillic}\u0301",
        'Stress marks are optional. To leave out only those, set diacritics = "separate" and '
        'marks = ["U+0301"].',
    ),
    _marks_check(
        _ACCENTED,
        "Where such marks are part of the spelling, these errors are real. Check that neither "
        "file lost its accents when it was exported.",
        in_manding=False,
    ),
    _Check(
        "look_alike_letters",
        _look_alikes,
        "a word holds a letter that only looks like the right one, such as Greek ε for ɛ",
        'Map it in a normalizer, as in character_map = { "η" = "ŋ" }.',
    ),
    _Check(
        "garbled_encoding",
        _garbled,
        "the text looks garbled, as when a file is read or saved in the wrong encoding",
        "Export the text again from its source as UTF-8. Saving this file again keeps the damage.",
        _is_much_garbled,
    ),
    _Check(
        "not_speech",
        _markup,
        "the text holds markup, escapes or time stamps, which count as words",
        'Give a normalizer markup = "remove" and model_tokens = "remove".',
    ),
    _Check(
        "not_speech",
        partial(_matching, sign=r"[0-9):]\n", pattern=_TIME_OF_TURN),
        "a line holds the time of a turn, which counts as words",
        "Remove such lines in a normalizer, as in "
        r"remove_patterns = ['^(.*  |.*\()?\d+(:\d\d)+\)?:?$'].",
    ),
    _Check(
        "not_speech",
        partial(_matching, sign=r"^b'|[{(]", pattern=_PRINTED_OBJECT),
        "the text is a program's printed object, whose other fields would count as words",
        'Write only its text to the file, as with result["text"] or result.text, and decode bytes.',
        _is_much,
    ),
    _Check(
        "not_speech",
        partial(_matching, sign="^[0-9]{4}-", pattern=_SPREADSHEET_TIME),
        "a spreadsheet has turned the text into a date and time",
        "Format the column as text, and enter these cells again.",
    ),
    _Check(
        "not_speech",
        _speaker_labels,
        "the text holds speaker labels, which count as words",
        "To remove them, give a normalizer in scorecard.toml your labels, as in "
        "remove_patterns = ['\\b(Agent|Customer|Lina|Speaker \\d+) ?:'].",
    ),
    _Check(
        "unknown_tags",
        _unknown_tags,
        "the text holds tags that the normalizer does not know, so they count as words",
        'If they are not speech, list them in a normalizer, as in extra_tags = ["<bip>"].',
    ),
    _Check(
        "buckwalter",
        _buckwalter,
        "the text looks like Buckwalter, whose capitals and symbols this normalizer would destroy",
        "Use --normalizer none, or a normalizer that extends it.",
        _is_much,
    ),
)
