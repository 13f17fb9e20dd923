"""What `plan` gives back."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from typer_app.errors import ScorecardError
from typer_app.messages import Locale
from typer_app.report import sample_plan, transcribers
from typer_app.report.section import Block
from typer_app.results.shown import Shown
from typer_app.verdicts.sample_plan import LanguagePlan, SamplePlan


@dataclass(frozen=True, repr=False)
class Plan(Shown):
    """The sample that finds a gap four times in five. The amounts are sums over the languages."""

    gap: float
    """The difference between two systems' error rates that the sample must find."""
    speakers: int
    """The speakers that it takes, counting those of the pilot."""
    calls: int
    """The calls that hold them."""
    calls_twice: int
    """How many of those calls a second person transcribes too, which gives the floor."""
    audio_hours: float
    """The length of the calls."""
    transcription_hours: float
    """The work of transcribing them, with the calls that are done twice."""
    below_floor: bool
    """Whether the gap is known to be below the floor in any language."""
    languages: list[LanguagePlan]
    """The sample for each language."""
    test_set: str | None
    """The pilot's name, if there is one."""
    runs: list[str]
    """The pilot's runs that the plan goes by."""
    sentence: str
    """The answer in words. This and the texts below are in the chosen locale."""
    floor_sentence: str
    """How the gap stands to the floor."""
    assumptions: list[str]
    """What the plan rests on."""
    instructions: str
    """The instructions for transcribers, as plain text."""
    blocks: list[Block] = field(repr=False, compare=False)

    @classmethod
    def of(cls, plan: SamplePlan, locale: Locale) -> Self:
        runs = plan.pilot.runs if plan.pilot else []
        rules = [
            f"- {rule.in_locale(locale)}" for rule in transcribers.instructions(plan.languages)
        ]
        return cls(
            gap=plan.gap,
            speakers=sum(row.speakers for row in plan.languages),
            calls=sum(row.calls for row in plan.languages),
            calls_twice=sum(row.calls_twice for row in plan.languages),
            audio_hours=sample_plan.total(plan, "audio_hours"),
            transcription_hours=sample_plan.total(plan, "transcription_hours"),
            below_floor=any(row.below_floor for row in plan.languages),
            languages=plan.languages,
            test_set=runs[0].test_set if runs else None,
            runs=[run.run for run in runs],
            sentence=sample_plan.answer(plan).in_locale(locale),
            floor_sentence=sample_plan.on_floor(plan).in_locale(locale),
            assumptions=[text.in_locale(locale) for text in sample_plan.assumptions(plan)],
            instructions="\n".join([transcribers.TITLE.in_locale(locale), "", *rules]),
            blocks=sample_plan.blocks(plan, locale),
        )

    def write_instructions(self, path: Path) -> None:
        """Write the instructions to a new file. One that exists may hold the user's own rules."""
        try:
            with path.open("x", encoding="utf-8") as file:
                file.write(self.instructions + "\n")
        except FileExistsError:
            remedy = "Name another file, or delete this one."
            raise ScorecardError("This file exists already.", remedy, path=path) from None
        except OSError as error:
            cause = f"The instructions cannot be written: {error.strerror}."
            raise ScorecardError(cause, "Name a file in a folder that exists.", path=path) from None
