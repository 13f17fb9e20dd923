"""Read a gettext .po file, and refuse a translation that would break or mislead on a page."""

import io
import re
from collections.abc import Iterator
from functools import lru_cache
from gettext import GNUTranslations
from pathlib import Path
from string import Formatter

from babel.messages import Catalog, Message
from babel.messages.mofile import write_mo
from babel.messages.pofile import PoFileError, read_po

from typer_app.errors import ScorecardError

# Babel would take the first and last letters of a string for its quotation marks.
_LINE = re.compile(r'(#.*|((msgctxt|msgid|msgid_plural|msgstr(\[\d\])?)\s+)?".*")?')
_PLURALS_REMEDY = "Fix the Plural-Forms line at its top, or remove it to get the language's own."


@lru_cache(maxsize=8)
def translations_in(text: str, path: Path, tag: str) -> GNUTranslations:
    """Give a file's translations. One that is empty or marked as fuzzy is left out."""
    catalog = catalog_in(text, path, tag)
    for entry in list(catalog):
        if not entry.id:
            continue
        if not is_translated(entry):
            catalog.delete(entry.id, entry.context)
        elif fault := next(faults(entry), None):
            remedy = "Keep each {name} of the English, and translate only what follows a colon."
            raise ScorecardError(fault, remedy, path=path, line=entry.lineno)
    compiled = io.BytesIO()
    catalog.charset = "utf-8"
    write_mo(compiled, catalog)
    compiled.seek(0)
    try:
        translations = GNUTranslations(compiled)
        last_form = max(map(translations.plural, range(200)))  # type: ignore[attr-defined]
    except (ValueError, IndexError, ZeroDivisionError):
        raise ScorecardError("its plural rule cannot be read", _PLURALS_REMEDY, path=path) from None
    if last_form >= catalog.num_plurals:
        cause = "its plural rule picks more forms than nplurals allows"
        raise ScorecardError(cause, _PLURALS_REMEDY, path=path)
    return translations


def catalog_in(text: str, path: Path, tag: str) -> Catalog:
    for number, line in enumerate(text.split("\n"), 1):
        if not _LINE.fullmatch(line.strip()):
            raise _bad_line(line, number, path)
    try:
        return read_po(io.StringIO(text), locale=tag.replace("-", "_"), abort_invalid=True)
    except PoFileError as error:
        raise _bad_line(error.line, error.lineno + 1, path) from None
    except (ValueError, LookupError) as error:
        remedy = "Fix the lines at its top, or start again from the template."
        raise ScorecardError(f"its header cannot be read: {error}", remedy, path=path) from None


def _bad_line(line: str, number: int, path: Path) -> ScorecardError:
    remedy = 'Write each entry as msgid "…" and then msgstr "…", with straight quotation marks.'
    cause = f"this is not a line of a .po file: {line[:60]!r}"
    return ScorecardError(cause, remedy, path=path, line=number)


def is_translated(entry: Message) -> bool:
    return any(forms_of(entry.string)) and not entry.fuzzy


def faults(entry: Message) -> Iterator[str]:
    """Describe what is wrong with a translation's plural forms and placeholders."""
    english = [_placeholders(form) for form in forms_of(entry.id)]
    allowed, needed = set.union(*english), set.intersection(*english)
    if entry.pluralizable:  # many languages say "one" or "two" without a numeral
        allowed, needed = allowed | {"{count}"}, needed - {"{count}"}
    about = f"the translation of {forms_of(entry.id)[0][:60]!r}"
    for number, form in enumerate(forms_of(entry.string)):
        if not form:
            yield f"{about} lacks the plural form msgstr[{number}]"
            continue
        try:
            given = _placeholders(form)
        except ValueError:
            yield f"{about} has a brace without its partner"
            continue
        if unknown := given - allowed:
            known = ", ".join(sorted(allowed)) or "none"
            yield f"{about} has {', '.join(sorted(unknown))}, where the English has {known}"
        elif missing := needed - given:
            yield f"{about} lacks {', '.join(sorted(missing))}"


def forms_of(wording: str | tuple[str, ...] | list[str] | None) -> list[str]:
    return list(wording) if isinstance(wording, tuple | list) else [wording or ""]


def _placeholders(wording: str) -> set[str]:
    """List a wording's placeholders. One that brings its own words is given as `{name:…}`."""
    return {
        f"{{{name}:…}}" if words else f"{{{name}}}"
        for _, name, words, _ in Formatter().parse(wording)
        if name is not None
    }
