"""The one error that users are meant to see."""

from os import PathLike


class ScorecardError(Exception):
    """Bad input or usage: where it is, what is wrong and what to do about it."""

    def __init__(
        self,
        cause: str,
        remedy: str = "",
        *,
        path: str | PathLike[str] | None = None,
        line: int | None = None,
    ) -> None:
        self.cause = cause
        self.remedy = remedy
        self.path = path
        self.line = line
        place = [] if path is None else [str(path)]
        if line is not None:
            place.append(f"line {line}")
        message = f"{', '.join(place)}: {cause}" if place else cause
        super().__init__(f"{message}\n{remedy}" if remedy else message)
