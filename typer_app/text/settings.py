from pydantic import BaseModel, ConfigDict


class NormalizerSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)
    extends: str = "standard"
