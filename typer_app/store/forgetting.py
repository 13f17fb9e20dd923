"""Remember who was forgotten by digests alone, so that no old file or store brings them back."""

import hashlib
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from typer_app.speakers import canonical_speaker
from typer_app.store.connection import Store

EVERYWHERE = ""  # in place of a test set's name: every test set, later ones too

# A digest's kind is one of these:
#   label:COLUMN   a value of that column, in any case; its rows are forgotten
#   words          an utterance's id with its reference
#   row            the same with its speaker and recording, which holds in any test set
#   recording      a recording of which a part was forgotten
#   call           a spot check's call with its elements
#   speaker        a label exactly as it was written (formats 1 and 2)
#   utterance      an id alone (format 1)
Digests = set[tuple[str, str]]


class Mark(NamedTuple):
    """A row of base.forgotten."""

    test_set: str
    kind: str
    digest: str


def digest(label: str) -> str:
    return hashlib.sha256(label.encode()).hexdigest()


def label_kind(column: str) -> str:
    """Give the kind of digest that stands for a value of this column."""
    return f"label:{column}"


def label_digest(label: str) -> str:
    """Digest a label so that its other spellings, such as in capitals, match too."""
    return digest(canonical_speaker(label))


def words_digest(utterance_id: str, reference: str) -> str:
    """Digest an utterance's id with its reference, whatever its case and punctuation."""
    return digest(f"{utterance_id}\n{''.join(words(reference))}")


def row_digest(of_words: str, speaker: str | None, recording: str | None) -> str:
    """Add the speaker and the recording to a `words_digest`."""
    return label_digest(f"{of_words}|{speaker or ''}|{recording or ''}")


def call_digest(call: str, elements: Iterable[str]) -> str:
    """Digest a spot check's call with its elements, in any order."""
    return digest("\n".join([call, *sorted("".join(words(text)) for text in elements)]))


def words(text: str) -> list[str]:
    """Cut a text into words, whatever its case and punctuation."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    return "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in folded).split()


def marks(store: Store) -> set[Mark]:
    """Read all that the store remembers of forgotten people."""
    return {Mark(**row) for row in store.rows("from base.forgotten")}


def holding_in(test_set: str, among: Iterable[Mark]) -> Digests:
    """Pick the digests that hold in one test set."""
    return {(mark.kind, mark.digest) for mark in among if mark.test_set in (test_set, EVERYWHERE)}


def digests(store: Store, test_set: str) -> Digests:
    """Read the digests that hold in one test set."""
    return holding_in(test_set, marks(store))


def remember(store: Store, new: Iterable[Mark]) -> None:
    """Store the marks that the store does not have yet."""
    store.execute(
        "insert into base.forgotten select mark[1], mark[2], mark[3]"
        " from unnest(?::varchar[][]) as marks(mark) except from base.forgotten",
        [sorted(map(list, new))],
    )


def is_forgotten_call(call: str, elements: Iterable[str], everywhere: Digests) -> bool:
    """Tell whether a spot check's call is one that was withdrawn, or a recording that was."""
    signs = {("call", call_digest(call, elements)), (label_kind("recording"), label_digest(call))}
    return not signs.isdisjoint(everywhere)
