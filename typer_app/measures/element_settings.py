"""The `[elements]` section of the settings."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from typer_app.text.patterns import Pattern

NotBlank = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class ElementSettings(BaseModel):
    """Elements to find in every reference. Terms and patterns are keyed by element type."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    numbers: bool = True
    terms: dict[NotBlank, list[NotBlank]] = Field(default_factory=dict)
    patterns: dict[NotBlank, Pattern] = Field(default_factory=dict)
