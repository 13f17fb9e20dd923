"""What `merge`, `remove` and `forget` say that they have done, a sentence to a line."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from typer_app.messages import Text, message, plural, sentences
from typer_app.wording import joined, listed, with_commas

if TYPE_CHECKING:
    from typer_app.intake.forget import ForgetOutcome
    from typer_app.intake.merging import MergeOutcome
    from typer_app.intake.removing import Removal


def on_merge(merged: MergeOutcome, source: Path, cleared_sites: Sequence[Path]) -> Iterator[Text]:
    """Say what came from the other store, and what either store has forgotten."""
    if added := _added(merged):
        yield message("Added {things} from {source}.", things=joined(added), source=str(source))
    else:
        yield message("Nothing in {source} is new.", source=str(source))
    for run in merged.runs:
        yield sentences(f"  {run}")
    if merged.known_runs:
        yield plural(
            "This store already had {count} run of that one.",
            "This store already had {count} runs of that one.",
            merged.known_runs,
        )
    if merged.left_out_utterances:
        yield plural(
            "Left out {count} utterance of forgotten people. The other store still has them.",
            "Left out {count} utterances of forgotten people. The other store still has them.",
            merged.left_out_utterances,
        )
    if merged.withdrawn_utterances:
        yield plural(
            "Withdrew {count} utterance here, which the other store has forgotten.",
            "Withdrew {count} utterances here, which the other store has forgotten.",
            merged.withdrawn_utterances,
        )
    if merged.withdrawn_spot_check_items:
        yield plural(
            "Withdrew {count} spot check element here, which the other store has forgotten.",
            "Withdrew {count} spot check elements here, which the other store has forgotten.",
            merged.withdrawn_spot_check_items,
        )
    yield from _on_cleared(merged.deleted_backups, cleared_sites)


def _added(merged: MergeOutcome) -> list[Text]:
    amounts = []
    if count := len(merged.runs):
        amounts.append(plural("{count} run", "{count} runs", count))
    if count := len(merged.transcribers):
        amounts.append(
            plural("{count} second transcription", "{count} second transcriptions", count)
        )
    if count := merged.revisions:
        amounts.append(plural("{count} test set revision", "{count} test set revisions", count))
    if count := merged.scorings:
        amounts.append(plural("{count} scoring", "{count} scorings", count))
    if count := merged.gate_decisions:
        amounts.append(plural("{count} gate decision", "{count} gate decisions", count))
    if count := merged.shipments:
        amounts.append(plural("{count} shipment", "{count} shipments", count))
    if count := merged.spot_checks:
        amounts.append(plural("{count} spot check", "{count} spot checks", count))
    return amounts


def on_removal(gone: Removal) -> Text:
    """Name what was deleted, fully enough to tell it from its namesakes."""
    name = gone.system if gone.version is None else f"{gone.system}@{gone.version}"
    if gone.kind == "spot_check":
        return message("Removed the spot check of {run}, dated {date}.", run=name, date=gone.date)
    if gone.kind == "revision":
        return message(
            "Removed revision {revision} of {test_set}.",
            revision=gone.revisions[0],
            test_set=gone.test_set,
        )
    facts = [message("{run} on {test_set}", run=name, test_set=_sample(gone))]
    # Only detection is named, since "forced" may be no more than an assumption.
    if gone.language_mode == "detected":
        facts.append(message("language detected"))
    if gone.custom_vocabulary:
        facts.append(message("vocabulary {name}", name=gone.custom_vocabulary))
    elif gone.kind == "run":
        facts.append(message("vocabulary none"))
    return message("Removed {run}, dated {date}.", run=with_commas(facts), date=gone.date)


def _sample(gone: Removal) -> Text:
    if gone.revisions == [1]:
        return sentences(gone.test_set)
    return plural(
        "{test_set} (revision {numbers})",
        "{test_set} (revisions {numbers})",
        len(gone.revisions),
        test_set=gone.test_set,
        numbers=joined(gone.revisions),
    )


def on_forgetting(gone: ForgetOutcome, cleared_sites: Sequence[Path]) -> Iterator[Text]:
    """Say what was withdrawn, and where a person's words may still be."""
    if gone.utterances:
        yield plural(
            "Withdrew {count} utterance from {test_sets}.",
            "Withdrew {count} utterances from {test_sets}.",
            gone.utterances,
            test_sets=joined(gone.test_sets),
        )
    elif not gone.spot_check_items:
        yield message("They were forgotten already, and no utterance of theirs is left.")
    if gone.spot_check_items:
        yield plural(
            "Withdrew {count} spot check element.",
            "Withdrew {count} spot check elements.",
            gone.spot_check_items,
        )
    for name in gone.kept_spot_checks:
        yield message(
            "The spot check {name} has a call named like theirs, with none of its words, so it "
            "was kept. If it is theirs, delete it with `scorecard remove RUN --spot-check`.",
            name=name,
        )
    if gone.shared_recordings:
        yield plural(
            "The store keeps {count} other utterance of {recordings}, in which someone may say "
            "their name. To take a whole recording, run `scorecard forget --recording ID`.",
            "The store keeps {count} other utterances of {recordings}, in which someone may say "
            "their name. To take a whole recording, run `scorecard forget --recording ID`.",
            sum(gone.shared_recordings.values()),
            recordings=listed([*gone.shared_recordings], 5),
        )
    yield from _on_cleared(gone.deleted_backups, cleared_sites)
    yield message("Input files, exports and published copies of the site still hold their words.")


def _on_cleared(backups: Sequence[str], sites: Sequence[Path]) -> Iterator[Text]:
    for name in backups:
        yield message("Deleted the backup {name}.", name=name)
    for site in sites:
        yield message(
            "Cleared the site in {folder}. Build it and publish it again.", folder=str(site)
        )
