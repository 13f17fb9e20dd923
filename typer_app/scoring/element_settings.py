from pydantic import BaseModel, ConfigDict


class ElementSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)
    numbers: bool = True
