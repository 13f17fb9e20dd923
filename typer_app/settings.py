"""The settings file, scorecard.toml: what it may hold."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    StrictBool,
    StringConstraints,
    model_validator,
)

from typer_app.errors import ScorecardError
from typer_app.languages import canonical_language
from typer_app.locales import locale_tag
from typer_app.measures.element_settings import ElementSettings
from typer_app.settings_file import KeyPath, SettingsFile
from typer_app.text.presets import (
    DEFAULT,
    is_reserved,
    known_normalizers,
    lineage,
    unknown_normalizer,
)
from typer_app.text.settings import FileName, NormalizerSettings

FILE_NAME = "scorecard.toml"
MAX_BUCKET_EDGES = 20
LIMITS = ("max_rate", "max_regression", "max_runaways", "min_intact", "min_speakers")

Language = Annotated[str, AfterValidator(canonical_language)]
SliceValue = Annotated[str, Field(coerce_numbers_to_str=True)]
AttributeName = Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True)]
Seconds = Annotated[float, Field(gt=0, allow_inf_nan=False, strict=True)]
Weight = Annotated[float, Field(ge=0, allow_inf_nan=False, strict=True)]


def _rising(edges: list[float]) -> list[float]:
    if not 0 < len(edges) <= MAX_BUCKET_EDGES or edges != sorted(set(edges)):
        raise ValueError(
            f"give 1 to {MAX_BUCKET_EDGES} rising numbers of seconds, as in [2, 5, 15]"
        )
    return edges


def _by_tag(weights: dict[str, float]) -> dict[str, float]:
    tagged = {canonical_language(label): weight for label, weight in weights.items()}
    if len(tagged) < len(weights):
        raise ValueError("two of these name one language; keep one of them")
    if tagged and not any(tagged.values()):
        raise ValueError("at least one weight must be above zero")
    return tagged


def _locale_tags(labels: list[str]) -> list[str]:
    if not labels:
        raise ValueError('give at least one locale, as in ["en", "fr"]')
    try:
        return list(dict.fromkeys(map(locale_tag, labels)))
    except ScorecardError as error:
        raise ValueError(f"{error.cause} {error.remedy}") from None


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class SiteSettings(_Strict):
    transcripts: Literal["none", "examples", "all"] = "none"
    breakdowns: list[AttributeName] = Field(default_factory=list)
    audio: Literal["none", "clips"] = "none"
    audio_root: FileName = "."
    locales: Annotated[list[str], AfterValidator(_locale_tags)] = ["en"]  # the first is at the root
    builder: Literal["mkdocs", "zensical"] = "mkdocs"

    @property
    def sets_transcripts(self) -> bool:
        return "transcripts" in self.model_fields_set

    @model_validator(mode="after")
    def quotes_no_audio_in_private(self) -> Self:
        if self.sets_transcripts and self.transcripts == "none" and self.audio == "clips":
            raise ValueError(
                'audio = "clips" would publish the words that transcripts = "none" keeps private; '
                "change one of them"
            )
        return self


class ScoringSettings(_Strict):
    normalizer: str = DEFAULT  # while it is not set, a stored test set keeps its own
    slice_by: Literal["audio", "reference", "speaker"] = "audio"
    formatting: StrictBool = False
    duration_buckets: Annotated[list[Seconds], AfterValidator(_rising)] = [2, 5, 15]


class LanguageSettings(_Strict):
    name: str | None = None
    primary_metric: Literal["wer", "cer", "per"] | None = None


class CompareSettings(_Strict):
    same_period_days: int = Field(default=30, ge=0, strict=True)
    must_match: list[str] = Field(default_factory=list)  # conditions that two runs must share


class Rule(_Strict):
    """Limits on one protected slice. With no language and no slice, on the whole sample."""

    language: Language | None = None
    exact: StrictBool = False  # the language's region and script rows are then left out
    slice: dict[str, SliceValue] = Field(default_factory=dict, max_length=1)
    element_type: str | None = None
    max_rate: float | None = Field(default=None, ge=0, le=1, strict=True)
    max_regression: float | None = Field(default=None, ge=0, lt=1, strict=True)
    min_intact: float | None = Field(default=None, ge=0, le=1, strict=True)
    max_runaways: float | None = Field(default=None, ge=0, le=1, strict=True)
    min_speakers: int | None = Field(default=None, ge=1, strict=True)

    @model_validator(mode="after")
    def has_a_limit(self) -> Self:
        if all(getattr(self, limit) is None for limit in LIMITS):
            raise ValueError(f"a rule needs {', '.join(LIMITS[:-1])} or {LIMITS[-1]}")
        if self.exact and self.language is None:
            raise ValueError("exact goes with language")
        if "language" in map(str.lower, self.slice):
            raise ValueError('a language is not a slice; write language = "TAG" in the rule')
        if self.element_type is not None and self.min_intact is None:
            raise ValueError("element_type goes with min_intact")
        return self


class GateSettings(_Strict):
    protect: list[Rule] = Field(default_factory=list)


class Settings(_Strict):
    site: SiteSettings = SiteSettings()
    scoring: ScoringSettings = ScoringSettings()
    languages: dict[Language, LanguageSettings] = Field(default_factory=dict)
    normalizers: dict[str, NormalizerSettings] = Field(default_factory=dict)
    elements: ElementSettings = ElementSettings()
    weights: Annotated[dict[str, Weight], AfterValidator(_by_tag)] = Field(default_factory=dict)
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
    known = known_normalizers(settings.normalizers)
    uses: dict[KeyPath, str | None] = {("scoring", "normalizer"): settings.scoring.normalizer}
    for name, normalizer in settings.normalizers.items():
        if is_reserved(name):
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
