"""The settings file, scorecard.toml: what it may hold."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from typer_app.errors import ScorecardError
from typer_app.languages import canonical_language
from typer_app.measures.elements.settings import ElementSettings
from typer_app.settings_file import Place, SettingsFile
from typer_app.text.presets import lineage, presets, unknown_normalizer
from typer_app.text.settings import NormalizerSettings

FILE_NAME = "scorecard.toml"

Language = Annotated[str, AfterValidator(canonical_language)]
SliceValue = Annotated[str, Field(coerce_numbers_to_str=True)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class SiteSettings(Section):
    transcripts: Literal["none", "examples", "all"] = "examples"


class ScoringSettings(Section):
    normalizer: str = "standard"
    slice_by: Literal["audio", "reference", "speaker"] = "audio"


class LanguageSettings(Section):
    name: str | None = None
    primary_metric: Literal["wer", "cer"] | None = None


class CompareSettings(Section):
    same_period_days: int = Field(default=30, ge=0, strict=True)


class Rule(Section):
    """Limits on one protected slice. With no language and no slice, on the whole sample."""

    language: Language | None = None
    slice: dict[str, SliceValue] = Field(default_factory=dict, max_length=1)
    element_type: str | None = None
    max_rate: float | None = Field(default=None, ge=0, le=1, strict=True)
    max_regression: float | None = Field(default=None, ge=0, lt=1, strict=True)
    min_intact: float | None = Field(default=None, ge=0, le=1, strict=True)
    min_speakers: int | None = Field(default=None, ge=1, strict=True)

    @model_validator(mode="after")
    def has_a_limit(self) -> Self:
        limits = (self.max_rate, self.max_regression, self.min_intact, self.min_speakers)
        if all(limit is None for limit in limits):
            raise ValueError("a rule needs max_rate, max_regression, min_intact or min_speakers")
        if "language" in map(str.lower, self.slice):
            raise ValueError('a language is not a slice; write language = "TAG" in the rule')
        if self.element_type is not None and self.min_intact is None:
            raise ValueError("element_type goes with min_intact")
        return self


class GateSettings(Section):
    protect: list[Rule] = Field(default_factory=list)


class Settings(Section):
    site: SiteSettings = SiteSettings()
    scoring: ScoringSettings = ScoringSettings()
    languages: dict[Language, LanguageSettings] = Field(default_factory=dict)
    normalizers: dict[str, NormalizerSettings] = Field(default_factory=dict)
    elements: ElementSettings = ElementSettings()
    compare: CompareSettings = CompareSettings()
    gate: GateSettings = GateSettings()


def load_settings(folder: Path) -> Settings:
    """The workspace's settings, or the defaults where it has no settings file."""
    path = folder / FILE_NAME
    if not path.exists():
        return Settings()
    file = SettingsFile(path)
    settings = file.validated(Settings)
    _check_normalizer_names(settings, file)
    return settings


def _check_normalizer_names(settings: Settings, file: SettingsFile) -> None:
    known = {**settings.normalizers, **presets()}
    uses: dict[Place, str | None] = {("scoring", "normalizer"): settings.scoring.normalizer}
    for name, normalizer in settings.normalizers.items():
        if name in presets():
            raise file.error(
                ("normalizers", name),
                f'"{name}" is the name of a preset, which cannot be changed.',
                f'Choose another name, and write extends = "{name}" under it.',
            )
        uses["normalizers", name, "extends"] = normalizer.extends
        for language, layer in normalizer.languages.items():
            uses["normalizers", name, "languages", language, "extends"] = layer.extends
    for place, used in uses.items():
        if used is not None and used not in known:
            problem = unknown_normalizer(used, known)
            raise file.error(place, problem.cause, problem.remedy)
    for name in settings.normalizers:
        try:
            lineage(name, known)
        except ScorecardError as circle:
            raise file.error(
                ("normalizers", name, "extends"), circle.cause, circle.remedy
            ) from None
