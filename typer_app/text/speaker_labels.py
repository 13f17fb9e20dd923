"""Find the speaker labels of a run's texts, such as Agent: or [Ann], and blank them.

One text cannot tell a label from speech ("Women: you are advised to…"), so all are read together.
What is removed from the references depends on them alone, and is the same for every run.
"""

from collections import Counter
from collections.abc import Iterable

import polars as pl
import regex

from typer_app.text.letters import any_of
from typer_app.text.markup import CLOCK
from typer_app.text.normalizer import Normalizer
from typer_app.text.words import INAUDIBLE

_ROLES = (
    "Agent|Customer|Caller|Client|Cliente|Operator|Interviewer|Interviewee|Doctor|Patient|Speaker"
    "|Conseiller|Conseillère|Agente|Kunde|Оператор|Клиент|المتصل|العميل|الموظف|الزبون"
)
_WORD = r"[\p{Lu}\p{Lo}][\w.'’-]{0,20}"
_NAME = rf"{_WORD}(?: (?:{_WORD}|[0-9]{{1,2}})){{0,2}}"
_ROLE = rf"\b(?:{_ROLES}|{_ROLES.upper()}) ?[:：]"
_LABEL = rf"\[{_NAME}\]|{_NAME} ?[:：]"
# A line of its own above a turn, as meeting tools write it: "Ann Lee  0:02" or "Ann (0:02):".
_HEADING_LINE = rf"(?:{_NAME}(?:  +| ?\())?{CLOCK}(?:\):?)? *\r?\n"

_OPENS_TEXT = regex.compile(rf"\s*({_LABEL})(?![0-9]{{2}})")
_OPENS_TURN = regex.compile(
    rf"(?:^|(?<=[.?!؟…] )|(?<=[。？！])) *({_LABEL})(?![0-9]{{2}})", regex.M
)
_IN_BRACKETS = regex.compile(rf"\[{_NAME}\]")
_HEADING = regex.compile(rf"^ *{_HEADING_LINE}", regex.M)
# For Polars, which takes long to compile the exact patterns.
_MAY_OPEN_WITH_LABEL = r"^\s*(?:\[|[^ :：]+(?: [^ :：]+){0,2} ?[:：])"
_MAY_OPEN_WITH_HEADING = r"^\s*[^\n]*[0-9]:[0-9]{2}[^\n]*\n"
_NEARLY_ALL = 0.8
_MANY = 0.2


def without_labels(
    rows: pl.DataFrame, all_references: pl.Series, normalizer: Normalizer
) -> pl.DataFrame:
    """Put spaces in place of the labels, so that offsets into the raw text still hold."""
    tags = [
        tag
        for tag in rows["language"].unique().sort()
        if normalizer.rules(tag).choices.speaker_labels == "remove"
    ]
    if not tags:
        return rows
    rules, applies = normalizer.rules(tags[0]), rows["language"].is_in(tags)
    of_references = _recurring(all_references)
    of_hypotheses = of_references | _recurring(rows["hypothesis"]) | _never_said(rows)
    for side, labels in (("reference", of_references), ("hypothesis", of_hypotheses)):
        # [Music] and [Inaudible] look like labels, and have steps of their own.
        names = {label for label in labels if rules.tokens(label) not in ([], [INAUDIBLE])}
        rows = rows.with_columns(_blanked(rows[side], names, applies))
        if side == "reference" and names and "other_references" in rows:
            pattern = _pattern(names)
            others = [
                texts and [pattern.sub(_spaces, text) for text in texts] if is_chosen else texts
                for texts, is_chosen in zip(
                    rows["other_references"].to_list(), applies, strict=True
                )
            ]
            rows = rows.with_columns(other_references=pl.Series(others, dtype=pl.List(pl.String)))
    return rows


def _recurring(texts: pl.Series) -> set[str]:
    """Find the labels that the texts of one side show to be such."""
    roles = texts.filter(texts.str.contains_any([":", "："])).str.extract_all(_ROLE).explode()
    labels = set(roles.drop_nulls()) if roles.count() > 1 else set()
    by_text = [_labels_in(text) for text in texts.filter(_opens_with_label(texts))]
    times = Counter(label for in_text in by_text for label in in_text)
    recurring = {label for label in times if times[label] > 1}
    # In a dialogue, someone speaks again. The headings of a dictated report come once each.
    for in_text in by_text:
        if 1 < len(set(in_text)) < len(in_text):
            labels |= recurring.intersection(in_text)
    # Where each text is one turn, nearly all open with one of a few names.
    alone = [in_text[0] for in_text in by_text if len(in_text) == 1 and in_text[0] in recurring]
    if len(set(alone)) > 1 and len(alone) >= _NEARLY_ALL * int((texts != "").sum()):
        labels.update(alone)
    return labels


def _never_said(rows: pl.DataFrame) -> set[str]:
    """Find the labels in many hypotheses whose words the references lack."""
    labelled = rows.filter(_opens_with_label(rows["hypothesis"]))
    if labelled.height < _MANY * rows.height:
        return set()
    written, unsaid = Counter[str](), Counter[str]()
    for reference, hypothesis in labelled.select("reference", "hypothesis").iter_rows():
        labels, said = _labels_in(hypothesis), set(regex.findall(r"\w+", reference.lower()))
        written.update(labels)
        unsaid.update(label for label in labels if said.isdisjoint(_words(label)))
    return {
        label for label, times in unsaid.items() if times >= max(2, _NEARLY_ALL * written[label])
    }


def _words(label: str) -> list[str]:
    return regex.findall(r"\w+", label.lower())


def _opens_with_label(texts: pl.Series) -> pl.Series:
    return _with_sign(texts).str.contains(_MAY_OPEN_WITH_LABEL)


def _with_sign(texts: pl.Series) -> pl.Series:
    """Blank the texts without a colon or a bracket, which is far quicker than any pattern."""
    return texts.set(~texts.str.contains_any([":", "：", "["]), "")


def _labels_in(text: str) -> list[str]:
    """List what may be the labels of a text that opens with one."""
    if not (first := _OPENS_TEXT.match(text)):
        return []
    in_brackets = first[1].startswith("[")
    # Where sentences are marked, a name inside one is a placeholder, as in "Hello, [Name]."
    if in_brackets and not regex.search(r"[.?!؟。\n]", text):
        return _IN_BRACKETS.findall(text)
    # A name may hold a full stop, as Dr. Lee does, but "Yes. Ann:" ends a sentence first.
    labels = (
        regex.sub(r"^.*\w{3}(?<!Mrs|Prof)\. ", "", label) for label in _OPENS_TURN.findall(text)
    )
    return [label for label in labels if label.startswith("[") == in_brackets]


def _blanked(texts: pl.Series, labels: set[str], applies: pl.Series) -> pl.Series:
    headed = (applies & _with_sign(texts).str.contains(_MAY_OPEN_WITH_HEADING)).arg_true()
    is_headed = [bool(_HEADING.match(text.lstrip())) for text in texts[headed]]
    headed = headed.filter(pl.Series(is_headed, dtype=pl.Boolean))
    texts = _changed(texts, headed, _HEADING)
    if labels:
        labelled = (applies & texts.str.contains_any(list(labels))).arg_true()
        texts = _changed(texts, labelled, _pattern(labels))
    return texts


def _changed(texts: pl.Series, places: pl.Series, pattern: regex.Pattern[str]) -> pl.Series:
    if places.is_empty():
        return texts
    return texts.clone().scatter(places, [pattern.sub(_spaces, text) for text in texts[places]])


def _pattern(labels: Iterable[str]) -> regex.Pattern[str]:
    return regex.compile(rf"(?:(?=\[)|(?<!\w))(?:{any_of(labels)})")


def _spaces(match: regex.Match[str]) -> str:
    return regex.sub(r"\S", " ", match[0])
