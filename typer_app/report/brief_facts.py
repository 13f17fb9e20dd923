"""The facts that close a brief, from its sample to what was not measured."""

from collections.abc import Iterator, Sequence

from typer_app.languages import NOT_STATED
from typer_app.messages import Text, message, plural, sentences
from typer_app.report import run_labels
from typer_app.report.brief import MOST_ROWS
from typer_app.report.labels import language_label, type_label
from typer_app.report.ranking_labels import some_systems
from typer_app.store.catalog import Scoring
from typer_app.store.queries.brief import Sample
from typer_app.verdicts.brief import FEWEST_ELEMENTS
from typer_app.verdicts.comparability import is_undisclosed
from typer_app.wording import joined, shortened, with_commas

SAMPLE, LANGUAGES, REFERENCE = message("Sample"), message("Languages"), message("Reference")
DATE, VERSIONS, NOT_MEASURED = message("Date"), message("Versions"), message("Not measured")
NOT_RECORDED = message("Not recorded.")
ELSEWHERE = message("This says nothing of other languages, other kinds of audio or later versions.")
_LONGEST_DESCRIPTION = 300
_MOST_LANGUAGES = 30


def facts(
    scorings: Sequence[Scoring], sample: Sample, *, lacks_floor: bool
) -> list[tuple[Text, Text]]:
    """Give the facts on runs that were measured alike. `sample` is that of the first."""
    first = scorings[0]
    reference = NOT_RECORDED
    if first.transcribed_by:
        people = shortened(first.transcribed_by, _LONGEST_DESCRIPTION)
        reference = message("Transcribed by: {people}", people=people)
    return [
        (SAMPLE, _on_sample(first, sample)),
        (LANGUAGES, _on_languages(sample)),
        (REFERENCE, reference),
        (DATE, dates(scorings)),
        (VERSIONS, versions(scorings)),
        (NOT_MEASURED, sentences(*_not_measured(first, sample, lacks_floor))),
    ]


def dates(scorings: Sequence[Scoring]) -> Text:
    first, *later = sorted({scoring.date for scoring in scorings})
    return message("{low} to {high}", low=first, high=later[-1]) if later else sentences(first)


def versions(scorings: Sequence[Scoring]) -> Text:
    """Name the versions and how they were run and scored."""
    names = list(dict.fromkeys(f"{run.system} {run.version}" for run in scorings))
    setups = {(run.language_mode, run.custom_vocabulary): run_labels.setup(run) for run in scorings}
    methods = {
        run.signature: message(
            "{normalizer} normalizer, signature {signature}",
            normalizer=run.normalizer,
            signature=run.signature,
        )
        for run in scorings
    }
    return run_labels.with_semicolons([_first_few(names), *setups.values(), *methods.values()])


def on_lacking_transcripts(scorings: Sequence[Scoring]) -> Text | None:
    """Name the systems whose figures hold missing transcripts or failed requests."""
    names = [f"{run.system} {run.version}" for run in scorings if run.missing or run.failed]
    if not names:
        return None
    return message(
        "Some transcripts are missing, or some requests failed, for {systems}.",
        systems=some_systems(names),
    )


def _on_sample(scoring: Scoring, sample: Sample) -> Text:
    name: str = scoring.test_set
    if scoring.revision > 1:
        name = run_labels.test_set_revision(name, scoring.revision)
    sizes = [
        plural("{count} utterance", "{count} utterances", sample.utterances),
        plural("{count} word", "{count} words", sample.words),
    ]
    if sample.speakers:
        sizes.append(plural("{count} speaker", "{count} speakers", sample.speakers))
    amended = None
    if scoring.withdrawn_utterances:
        amended = message("The sample was amended on {date}.", date=scoring.amended_on)
    return sentences(
        message("{sample}: {sizes}.", sample=name, sizes=joined(sizes)),
        shortened(scoring.description or "", _LONGEST_DESCRIPTION),
        amended,
    )


def _on_languages(sample: Sample) -> Text:
    if list(sample.languages) == [NOT_STATED]:
        return NOT_RECORDED
    return _first_few(
        [
            message("{language} ({tag})", language=language_label(tag, name), tag=tag)
            for tag, name in sample.languages.items()
        ],
        _MOST_LANGUAGES,
    )


def _first_few(names: Sequence[str], most: int = MOST_ROWS) -> Text:
    if len(names) <= most:
        return with_commas(names)
    rest = plural("{count} other", "{count} others", len(names) - most)
    return joined([*names[:most], rest])


def _not_measured(scoring: Scoring, sample: Sample, lacks_floor: bool) -> Iterator[Text]:
    if lacks_floor:
        yield message("How far two human transcribers disagree on this sample is not known.")
    if not sample.elements:
        yield message("Names and numbers were not checked apart from other words.")
    elif sample.elements < FEWEST_ELEMENTS:
        yield plural(
            "The sample has only {count} decisive element, which is too few to go by.",
            "The sample has only {count} decisive elements, which is too few to go by.",
            sample.elements,
        )
    else:
        types = _first_few([type_label(name) for name in sample.element_types])
        yield message("Only these types of decisive element were checked: {types}.", types=types)
    if not sample.speakers:
        yield message("Speakers are not labelled, so other voices may give another result.")
    if scoring.language_mode == "forced" and scoring.language_mode_stated:
        yield message("The language was given, so these figures leave out its detection.")
    yield message("Speed and price play no part in this result.")
    yield ELSEWHERE


def on_undisclosed(scorings: Sequence[Scoring]) -> Text | None:
    """Say that the result cannot be reproduced, without listing a whole field of systems."""
    systems = sorted({scoring.system for scoring in scorings if is_undisclosed(scoring)})
    if not systems:
        return None
    return message(
        "The exact version of {systems} is not disclosed, so this result cannot be reproduced.",
        systems=some_systems(systems),
    )
