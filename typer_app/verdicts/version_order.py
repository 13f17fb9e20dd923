"""Put a system's versions in order."""

import re
from collections import defaultdict
from collections.abc import Iterable

# The stages on the way to a release, earliest first.
_STAGES = (
    "dev|snapshot|nightly|canary",
    r"alpha|(?<=\d)a(?=\d)",
    r"beta|(?<=\d)b(?=\d)",
    "preview|pre",
    "rc",
)
_PRE_RELEASE = re.compile(
    rf"(?:[-._ ~]|(?<=\d))(?:{'|'.join(f'({stage})' for stage in _STAGES)})(?![a-z])", re.IGNORECASE
)
_NUMBERED = re.compile(r"[vV]?(\d{1,6}(?:\.\d{1,9})*)(?![0-9A-Za-z])")
# The release's numbers, the stage, and the numbers within the stage, such as the 2 of rc2.
_SortKey = tuple[list[int], int, list[int]]


def in_order(measured: Iterable[str]) -> list[str]:
    """Sort versions, which are given in the order of their first measurement.

    Numbered versions change places only with each other, and so do a named release and its
    pre-releases, as `large-rc1` and `large`. Any other name stays where it was measured.
    """
    family_of, key_of = {}, {}
    for version in measured:
        family_of[version], key_of[version] = _family_and_key(version)
    members: dict[str | None, list[str]] = defaultdict(list)
    for version in sorted(key_of, key=lambda version: key_of[version]):
        members[family_of[version]].append(version)
    # Each family keeps the positions that it had, and fills them in its own order.
    return [members[family].pop(0) for family in family_of.values()]


def _family_and_key(version: str) -> tuple[str | None, _SortKey]:
    """Name the versions that this one is sorted among, and give its key there.

    All numbered versions are one family, called None.
    """
    release, stage, serial = version, len(_STAGES) + 1, []
    # What follows a plus sign describes the build, and says nothing of the order.
    if marker := _PRE_RELEASE.search(version.partition("+")[0]):
        release, stage = version[: marker.start()], marker.lastindex or 0
        serial = _leading_numbers(version[marker.end() :])
    if not (numbered := _NUMBERED.match(release)):
        return release, ([], stage, serial)
    numbers = _leading_numbers(numbered[1])
    while numbers and numbers[-1] == 0:  # 2, 2.0 and 2.0.0 are one release
        numbers.pop()
    return None, (numbers, stage, serial)


def _leading_numbers(text: str) -> list[int]:
    """Read 1 and 2 from `.1.2`. A commit's hash, as in `-3fa9c1`, holds no number."""
    parts = re.match(r"(?:[-._ ]?\d{1,14}(?![0-9A-Za-z]))*", text)
    return [int(part) for part in re.findall(r"\d+", parts[0] if parts else "")]
