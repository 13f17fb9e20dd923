"""A planned sample in words."""

from collections.abc import Iterator, Sequence

from typer_app.messages import Locale, Text, message, number, plural, sentences
from typer_app.report import transcribers
from typer_app.report.labels import ALL_LANGUAGES, language_label
from typer_app.report.section import Block, Bullets, Cell, Column, Heading, Paragraph, Table
from typer_app.report.unit_names import UNIT_PLURALS
from typer_app.store.catalog import run_name
from typer_app.verdicts.sample_plan import (
    FEWEST_SPEAKERS,
    WORDS_PER_MINUTE,
    Basis,
    LanguagePlan,
    SamplePlan,
)
from typer_app.wording import Metric, joined, percent, points

_AMOUNTS = {
    "speakers": message("Speakers"),
    "calls": message("Calls"),
    "calls_twice": message("Done twice"),
    "audio_hours": message("Hours of audio"),
    "transcription_hours": message("Hours of work"),
}
_WHY_ASSUMED: dict[Basis, Text] = {
    "one_run": message("The pilot has no two runs that can be compared."),
    "no_labels": message("The pilot does not say who is speaking."),
    "few_speakers": message("The pilot has fewer than three speakers."),
    "no_contrast": message("The pilot's runs make the same errors, or one gave no output."),
}


def blocks(plan: SamplePlan, locale: Locale) -> list[Block]:
    """Give the answer, the table of languages, what it rests on, and the instructions."""
    return [
        Paragraph(answer(plan).in_locale(locale), tone="answer"),
        Paragraph(on_floor(plan).in_locale(locale), tone="alert" if _below(plan) else "plain"),
        *([_table(plan, locale)] if len(plan.languages) > 1 else []),
        Heading(message("What the plan rests on").in_locale(locale)),
        Bullets([text.in_locale(locale) for text in assumptions(plan)]),
        Heading(transcribers.TITLE.in_locale(locale)),
        Bullets([text.in_locale(locale) for text in transcribers.instructions(plan.languages)]),
    ]


def answer(plan: SamplePlan) -> Text:
    speakers, calls, twice = (int(total(plan, key)) for key in ("speakers", "calls", "calls_twice"))
    values = {
        "gap": points(plan.gap),
        "speakers": plural("{count} speaker", "{count} speakers", speakers),
        "calls": plural("{count} call", "{count} calls", calls),
    }
    if len(plan.languages) > 1:
        sample = message(
            "To find a gap of {gap} in any one language four times in five, transcribe {speakers} "
            "in {calls}.",
            **values,
        )
    else:
        sample = message(
            "To find a gap of {gap} four times in five, transcribe {speakers} in {calls}.", **values
        )
    second = plural(
        "Have a second person transcribe {count} of the calls too.",
        "Have a second person transcribe {count} of the calls too.",
        twice,
    )
    work = plural(
        "That is about {count} hour of work in all.",
        "That is about {count} hours of work in all.",
        max(round(total(plan, "transcription_hours")), 1),
    )
    if all(row.pilot_speakers >= row.speakers for row in plan.languages):
        return sentences(sample, message("The pilot is that large already."), second)
    return sentences(sample, second, work)


def total(plan: SamplePlan, amount: str) -> float:
    """Sum one field of the languages' plans."""
    return float(sum(getattr(language, amount) for language in plan.languages))


def on_floor(plan: SamplePlan) -> Text:
    """Say where the gap is below the floor, or that this is not known yet."""
    if below := _below(plan):
        if len(plan.languages) == 1:
            return message(
                "The gap is below the floor: human transcribers disagree by {floor}. This sample "
                "can tell it from noise, but no sample can name a winner.",
                floor=percent(below[0].floor),
            )
        named = [
            message("{language} ({floor})", language=_name(row), floor=percent(row.floor))
            for row in below
        ]
        return message(
            "The gap is below the floor, by which human transcribers disagree, in {languages}. "
            "There this sample can tell it from noise, but no sample can name a winner.",
            languages=joined(named),
        )
    if all(row.floor is not None for row in plan.languages):
        return message("The gap is not below the floor, by which human transcribers disagree.")
    return message(
        "Start with the calls that are done twice. If the two transcribers disagree by more than "
        "{gap}, the gap is below the floor, and no sample can name a winner.",
        gap=points(plan.gap),
    )


def assumptions(plan: SamplePlan) -> list[Text]:
    """List what was measured and what was assumed. Languages that share a remark share a line."""
    remarks: dict[tuple[object, ...], tuple[Text, list[Text]]] = {}
    for row in plan.languages:
        for key, remark in _remarks(plan, row):
            remarks.setdefault(key, (remark, []))[1].append(_name(row))
    lines = [
        remark
        if len(names) == len(plan.languages)
        else message("{languages}: {remark}", languages=joined(names), remark=remark)
        for remark, names in remarks.values()
    ]
    effort = message(
        "Transcribing takes {times} times as long as the audio. Time ten minutes to check.",
        times=_tenths(plan.effort),
    )
    return [*_on_pilot(plan), *lines, effort]


def _on_pilot(plan: SamplePlan) -> Iterator[Text]:
    if plan.pilot:
        has_speakers = any(row.pilot_speakers for row in plan.languages)
        named = message(
            "The pilot is {test_set}, with {runs}.",
            test_set=plan.pilot.runs[0].test_set,
            runs=joined([run_name(run.system, run.version) for run in plan.pilot.runs]),
        )
        counted = message("Its speakers count towards the sample.")
        yield sentences(named, counted if has_speakers else None)


def _remarks(plan: SamplePlan, row: LanguagePlan) -> Iterator[tuple[tuple[object, ...], Text]]:
    """Give each remark on a language, with a key that is equal where the remarks are."""
    yield _on_spread(row)
    if not row.pilot_speakers:
        remark = message(
            "Each call brings one new speaker and lasts {minutes} min.",
            minutes=_tenths(row.minutes_per_call),
        )
        yield ("calls",), remark
    elif len(plan.languages) == 1:  # there is no table to give these figures
        remark = plural(
            "The pilot has {count} speaker so far, and a call lasts {minutes} min there.",
            "The pilot has {count} speakers so far, and a call lasts {minutes} min there.",
            row.pilot_speakers,
            minutes=_tenths(row.minutes_per_call),
        )
        yield ("as_pilot",), remark
    else:
        yield ("as_pilot",), message("Each speaker says as much as in the pilot.")
    languages = plan.pilot.languages if plan.pilot and row.pilot_speakers else []
    piloted = next((other for other in languages if other.language == row.language), None)
    if piloted and piloted.interval_unit != "speaker":
        remark = message(
            "The pilot has no speaker labels, so each of its {units} counts as one speaker.",
            units=UNIT_PLURALS[piloted.interval_unit],
        )
        yield ("unit", piloted.interval_unit), remark
    if piloted and not piloted.seconds:
        remark = message(
            "The pilot has no durations, so a minute is taken to hold {words} words.",
            words=WORDS_PER_MINUTE,
        )
        yield ("pace",), remark
    if row.speakers == FEWEST_SPEAKERS:
        yield ("fewest",), message("A plan never has fewer than ten speakers in a language.")


def _on_spread(row: LanguagePlan) -> tuple[tuple[object, ...], Text]:
    if row.basis == "pilot":
        return ("pilot",), message(
            "The gap varies between speakers as it does in the pilot, with a margin that is "
            "larger for a small pilot."
        )
    if row.basis == "stated":
        return ("stated",), message(
            "The gap varies between speakers with a standard deviation of {spread}.",
            spread=points(row.spread),
        )
    if why := _WHY_ASSUMED.get(row.basis):
        assumed = message(
            "So the gap is assumed to vary between speakers by a quarter of the pilot's error "
            "rate, plus counting noise."
        )
        return (row.basis,), sentences(why, assumed)
    return ("assumed",), message(
        "At an error rate of {rate}, the gap is assumed to vary between speakers with a standard "
        "deviation of {spread}.",
        rate=percent(row.rate),
        spread=points(row.spread),
    )


def _table(plan: SamplePlan, locale: Locale) -> Table:
    amounts = dict(_AMOUNTS)
    if plan.pilot:
        amounts["pilot_speakers"] = message("Speakers so far")
    rows = [vars(row) | {"name": _name_and_metric(row)} for row in plan.languages]
    rows.append({"name": ALL_LANGUAGES} | {key: total(plan, key) for key in amounts})

    def column(key: str) -> Column:
        digits = 1 if key.endswith("hours") else 0
        heading = amounts[key].in_locale(locale)
        return Column(heading, lambda row: Cell(locale.number(row[key], digits)), "number")

    heading = message("Language").in_locale(locale)
    names = Column(heading, lambda row: Cell(row["name"].in_locale(locale)), "name")
    return Table.of_rows(heading, rows, [names, *map(column, amounts)], totals=1)


def _below(plan: SamplePlan) -> Sequence[LanguagePlan]:
    return [row for row in plan.languages if row.below_floor]


def _name(row: LanguagePlan) -> Text:
    return language_label(row.language, row.language_name)


def _name_and_metric(row: LanguagePlan) -> Text:
    return sentences(Metric.of(row.metric).mark(_name(row)))


def _tenths(value: float) -> Text:
    return number(value, 0 if value == int(value) else 1)
