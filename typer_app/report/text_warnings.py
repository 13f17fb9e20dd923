"""Warnings about a run's text, for pages. Each was stored in English when the run was ingested."""

from typer_app.messages import Locale, Text, message, plural, sentences
from typer_app.text.warning_record import TextWarning

_BY_KIND = {
    "other_script": message(
        "The system wrote in another script than the reference, so every word counts as wrong."
    ),
    "marks_on_one_side": message(
        "One side writes tones or diacritics that the other almost never does."
    ),
    "look_alike_letters": message("A word holds a letter that only looks like the right one."),
    "garbled_encoding": message(
        "The text looks garbled, as when a file is read or saved in the wrong encoding."
    ),
    "not_speech": message(
        "The text holds markup, labels or times, which are not speech but count as words."
    ),
    "unknown_tags": message(
        "The text holds tags that the normalizer does not know, so they count as words."
    ),
    "buckwalter": message("The text looks like Buckwalter, which this normalizer would damage."),
    "written_form": message(
        "Some errors come from how words and numbers are written, not from what was heard."
    ),
    "removed_markup": message(
        "Markup or transcribers' marks were left out, since they are not speech."
    ),
    "removed_speaker_labels": message("Speaker labels were left out, since they are not speech."),
    "repaired_letters": message(
        "A garbled letter, or one from another keyboard, was read as the one that it stands for."
    ),
}
_ANY_OTHER = message("The text may make the score mislead.")


def on_text(warning: TextWarning, *, with_remedy: bool = False) -> Text:
    """Give the stored words in English, and in any other locale word the warning from its kind."""
    stored = f"{warning['message']} {warning['remedy']}" if with_remedy else warning["message"]
    extent = plural(
        "This concerns {count} utterance.", "This concerns {count} utterances.", warning["count"]
    )
    worded = sentences(_BY_KIND.get(warning["kind"], _ANY_OTHER), extent)

    def pieces(locale: Locale) -> list[object]:
        return [stored] if locale.is_english else worded.pieces(locale)

    return Text(pieces)
