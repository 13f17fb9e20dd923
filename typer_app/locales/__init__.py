"""The languages that readers can get: ours in this folder, and a workspace's in its `locales/`."""

import hashlib
from gettext import NullTranslations
from pathlib import Path

from typer_app.errors import ScorecardError
from typer_app.languages import canonical_language
from typer_app.messages import ENGLISH, Locale
from typer_app.small_files import read_text

BUILT_IN = Path(__file__).parent
TEMPLATE = BUILT_IN / "messages.pot"
USERS_FOLDER = "locales"
_MAX_BYTES = 20_000_000


def load_locale(tag: str, folder: Path | None = None) -> Locale:
    """Load the locale of a tag or a language's name. `folder` is the workspace.

    The workspace's file goes before ours, and `fr-CA` takes from `fr` what it lacks.
    """
    tag = locale_tag(tag)
    folders = [BUILT_IN] if folder is None else [folder / USERS_FOLDER, BUILT_IN]
    language = tag.partition("-")[0]
    names = dict.fromkeys([tag, tag.replace("-", "_"), language])
    paths = [place / f"{name}.po" for place in folders for name in names]
    texts = {path: read_text(path, _MAX_BYTES) for path in paths if path.exists()}
    if not texts and tag == ENGLISH.tag:
        return ENGLISH
    if not texts and language != ENGLISH.tag:
        offered = {ENGLISH.tag, *(path.stem for place in folders for path in place.glob("*.po"))}
        raise ScorecardError(
            f'There is no translation for the locale "{tag}".',
            f"Choose among {', '.join(sorted(offered))}, or translate a copy of {TEMPLATE} and "
            f"save it as {USERS_FOLDER}/{tag}.po in the workspace.",
        )
    from typer_app.locales.po_files import translations_in

    translations = NullTranslations()
    for path, text in texts.items():
        translations.add_fallback(translations_in(text, path, tag))
    digest = hashlib.sha256("".join(texts.values()).encode()).hexdigest()
    return Locale(tag, translations, digest, any(path.parent == BUILT_IN for path in texts))


def locale_tag(label: str) -> str:
    """Give the tag for a label such as `FR` or `French`, if Unicode has locale data for it."""
    if label == ENGLISH.tag:
        return label
    import babel

    tag = canonical_language(label)
    try:
        babel.Locale.parse(tag, sep="-")
    except (ValueError, babel.UnknownLocaleError):
        raise ScorecardError(
            f"{label!r} is not a locale whose numbers and dates are known.",
            "Give a language's tag, such as en, fr, ar or ar-MA.",
        ) from None
    return tag
