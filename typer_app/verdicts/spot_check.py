"""What a spot check advises: which calls are worth a full measurement."""

from collections import Counter
from collections.abc import Sequence

from typer_app.store import Row
from typer_app.verdicts.note import Note

MOST_CALLS_NAMED = 10


def advice(misses: Sequence[Row]) -> Note:
    """Name the calls that lost most elements. `misses` are the lost rows of spot_check_items."""
    lost_by_call = Counter(miss["call"] for miss in misses)
    calls = [call for call, _ in lost_by_call.most_common(MOST_CALLS_NAMED)]
    return Note("measure_calls" if calls else "nothing_lost", {"calls": calls}, "info")
