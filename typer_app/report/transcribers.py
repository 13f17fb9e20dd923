"""The instructions for transcribers. They stand alone, and name nothing that must be attached."""

from collections.abc import Sequence

from babel.core import get_global

from typer_app.languages import NOT_STATED, base_languages
from typer_app.messages import Text, message
from typer_app.report.labels import language_label, script_label
from typer_app.verdicts.sample_plan import LanguagePlan

TITLE = message("Instructions for transcribers")
_MANDING = {"bm", "dyu", "emk", "man"}
# Chinese, Japanese and Korean are written in a mix of scripts, and the last three are no scripts.
_NOT_ONE_SCRIPT = {"Hani", "Hans", "Hant", "Hira", "Jpan", "Kana", "Kore", "Zyyy", "Zzzz", ""}


def instructions(languages: Sequence[LanguagePlan]) -> list[Text]:
    """List the rules, with one for the script of each of these languages."""
    return [
        message(
            "Write what you hear, word for word, with hesitations, repetitions and mistakes. Do "
            "not correct or translate."
        ),
        *_on_scripts(languages),
        message(
            "When a speaker switches language, switch too, and write those words in that "
            "language's usual script."
        ),
        message("Where a word has several spellings, choose one and keep to it."),
        message("Write numbers in digits."),
        message(
            "Put each name of a person or a place in square brackets, with its kind after it, as "
            "in {example}.",
            example="[Lina Amrani](name)",
        ),
        message(
            "If three listenings do not settle a passage, write {mark}. Do not guess.",
            mark="[inaudible]",
        ),
        message(
            "Use one row for each turn, with the call, the speaker and the language. Give each "
            "person one label, and never give it to someone else."
        ),
        message("Work alone. Look at no automatic transcript, and at nobody else's."),
    ]


def _on_scripts(languages: Sequence[LanguagePlan]) -> list[Text]:
    """Give one rule for each language, also for those that occur only mixed with another."""
    scripts = {
        part: _usual_script(part) for plan in languages for part in plan.language.split("+")
    } | {plan.language: plan.script for plan in languages if plan.script}
    return [
        _on_script(tag, script)
        for tag, script in scripts.items()
        if script not in _NOT_ONE_SCRIPT and tag != NOT_STATED and "+" not in tag
    ]


def _usual_script(tag: str) -> str:
    """Give the script that a tag names, or else its language's likeliest, if that is known."""
    likely = get_global("likely_subtags").get(base_languages(tag)[0], "")
    subtags = [*tag.split("-")[1:], *likely.split("_")[1:]]
    return next((subtag for subtag in subtags if len(subtag) == 4), "")


def _on_script(tag: str, script: str) -> Text:
    language = language_label(tag)
    if script == "Arab":
        return message(
            "{language}: use the Arabic script, without short vowel marks.", language=language
        )
    if script == "Nkoo":
        return message("{language}: use the N'Ko script, with every tone mark.", language=language)
    if script == "Latn" and base_languages(tag)[0] in _MANDING:
        return message(
            "{language}: use Latin letters with ɛ, ɔ, ɲ and ŋ, and no tone marks.",
            language=language,
        )
    if script == "Latn":
        return message("{language}: use Latin letters, with the usual spelling.", language=language)
    return message(
        "{language}: use the {script} script.", language=language, script=script_label(script)
    )
