"""The site in each of its locales: where each edition lives, and what the theme says in it."""

import posixpath
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

from typer_app.messages import Locale, message

# The words of the starter's mkdocs.yml. A user's own are translated if their .po file has them.
_STARTERS_WORDS = (
    message("Speech recognition scorecards"),
    message("Overview"),
    message("Rankings"),
    message("Archive"),
    message("How to read a scorecard"),
    message("Switch to dark mode"),
    message("Switch to light mode"),
)
# French and Arabic punctuation, and the marks that keep a Latin name in order.
_SEPARATORS = "[’«»،؛؟\u200e\u200f]+"
_THEME_LANGUAGES = files("material") / "templates" / "partials" / "languages"


@dataclass(frozen=True)
class Edition:
    """The whole site in one locale."""

    locale: Locale
    folder: str  # in the site; empty for the first locale

    @property
    def name(self) -> str:
        """Give the language's own name for itself."""
        name = self.locale.cldr.display_name or self.locale.tag
        return name[:1].upper() + name[1:]

    def link_from(self, other: "Edition", address: str) -> str:
        """Link from a page of another edition to its twin in this one."""
        twin = posixpath.join("/", self.folder, address, "index.html")
        return posixpath.relpath(twin, posixpath.join("/", other.folder, address))

    def config(self, config: dict[str, Any]) -> dict[str, Any]:
        """Give the settings of mkdocs.yml as this edition needs them."""
        if self.locale.tag == "en" and not self.locale.digest and not self.folder:
            return config  # a language that the user gave the theme stays
        theme = config["theme"] | {
            "language": self._theme_language(),
            "direction": self.locale.direction,
        }
        if "palette" in theme:
            theme["palette"] = self._with_toggles(theme["palette"])
        changed = {"theme": theme, "nav": self._menu(config.get("nav"))}
        if isinstance(config.get("plugins"), list):
            changed["plugins"] = [_with_more_separators(plugin) for plugin in config["plugins"]]
        for name in ("site_name", "site_description", "copyright"):
            if isinstance(config.get(name), str):
                changed[name] = self._translated(config[name])
        if self.folder and config.get("site_url"):
            changed["site_url"] = f"{str(config['site_url']).rstrip('/')}/{self.folder}/"
        return config | changed

    def _theme_language(self) -> str:
        """Choose the nearest language that the theme's own words come in."""
        tags = (self.locale.tag, self.locale.tag.partition("-")[0], "en")
        return next(tag for tag in tags if (_THEME_LANGUAGES / f"{tag}.html").is_file())

    def _menu(self, entries: Any) -> Any:
        if isinstance(entries, list):
            return [self._menu(entry) for entry in entries]
        if isinstance(entries, dict):
            return {self._translated(str(title)): self._menu(to) for title, to in entries.items()}
        return entries

    def _with_toggles(self, palette: Any) -> Any:
        if isinstance(palette, list):
            return [self._with_toggles(scheme) for scheme in palette]
        toggle = palette.get("toggle") if isinstance(palette, dict) else None
        if not isinstance(toggle, dict) or "name" not in toggle:
            return palette
        return palette | {"toggle": toggle | {"name": self._translated(str(toggle["name"]))}}

    def _translated(self, words: str) -> str:
        return words and self.locale.translations.gettext(words)


def _with_more_separators(plugin: Any) -> Any:
    """Tell search where else a word ends."""
    match plugin:
        case {"search": {"separator": str(separator)} as search}:
            return {"search": search | {"separator": f"{separator}|{_SEPARATORS}"}}
    return plugin


def editions_in(locales: Sequence[Locale]) -> list[Edition]:
    return [Edition(locale, locale.tag if at else "") for at, locale in enumerate(locales)]
