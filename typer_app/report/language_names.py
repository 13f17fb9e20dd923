"""The names of languages and scripts in a reader's locale."""

from typer_app.languages import NOT_STATED, language_name, subtags_of
from typer_app.messages import Locale, Noun, Text, UsersText, message, message_in, sentences

# Where speech teams use another name than the Unicode CLDR does, or most of its locales have none.
# Write each as it stands inside a sentence: it gets its capital where it opens one.
_LANGUAGES = {
    "aeb": message_in("language, inside a sentence", "Tunisian Arabic"),
    "apc": message_in("language, inside a sentence", "Levantine Arabic"),
    "arq": message_in("language, inside a sentence", "Algerian Arabic"),
    "ary": message_in("language, inside a sentence", "Darija"),
    "arz": message_in("language, inside a sentence", "Egyptian Arabic"),
    "dyu": message_in("language, inside a sentence", "Dyula"),
    "nqo": message_in("language, inside a sentence", "N'Ko"),
}
_SCRIPTS = {"Nkoo": _LANGUAGES["nqo"]}


def of_language(tag: str) -> Text:
    """Name a language, as in `Darija + French`. One that the locale cannot name keeps its own."""
    if tag == NOT_STATED:
        return message("Not stated")

    def pieces(locale: Locale) -> list[object]:
        if locale.is_english:
            return [UsersText(language_name(tag))]
        names = [_of_part(part, locale) for part in tag.split("+")]
        return sentences(*names, separator=" + ").pieces(locale)

    return Text(pieces)


def of_script(code: str) -> Text:
    """Name a script from its ISO 15924 code."""
    return Text(lambda locale: [Noun(_script(code, locale))])


def _of_part(tag: str, locale: Locale) -> object:
    code, script, region = subtags_of(tag) or ("", "", "")
    name = _LANGUAGES[code].in_locale(locale) if code in _LANGUAGES else None
    if not (name := name or locale.cldr.languages.get(code)):
        return language_name(tag)
    details = [script and _script(script, locale), locale.cldr.territories.get(region, region)]
    detail = message(", ").in_locale(locale).join(filter(None, details))
    return Noun(f"{name} ({detail})" if detail else name)


def _script(code: str, locale: Locale) -> str:
    if code in _SCRIPTS:
        return _SCRIPTS[code].in_locale(locale)
    return str(locale.cldr.scripts.get(code, code))
