"""The user's mkdocs.yml: read over the starter's, and checked for what would fail in silence."""

import colorsys
import io
import re
from collections.abc import Container, Iterator
from importlib.resources import files
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import MkDocsException
from mkdocs.utils.yaml import get_yaml_loader, yaml_load

from typer_app.errors import ScorecardError

STARTER = (files("typer_app.templates") / "starter" / "mkdocs.yml").read_text("utf-8")
REMEDY = "Fix it, or move it aside: the next build writes a new one."
_THEME = Path(str(files("material") / "templates"))
_HEX = re.compile(r"#([0-9a-f]{3}){1,2}", re.IGNORECASE)
_ACCENTS = (
    "red, pink, purple, deep purple, indigo, blue, light blue, cyan, teal, green, light green, "
    "lime, yellow, amber, orange, deep orange, custom"
)
_NAMES = {"accent": _ACCENTS, "primary": f"{_ACCENTS}, brown, grey, blue grey, black, white"}
_RANKINGS = "test-sets/index.md"
_READABLE = 4.5  # the contrast that WCAG asks of text
_WHITE, _BLACK, _SLATE = (1.0, 1.0, 1.0), (0.0, 0.0, 0.0), (0.15, 0.16, 0.2)

Config = dict[str, Any]  # the settings of a mkdocs.yml
_Colour = tuple[float, ...]


def read_config(path: Path, docs: Path, notes: list[str], *, has_dotfiles: bool) -> Config:
    """Read the user's settings over the starter's, with whatever the pages cannot do without."""
    starter: Config = yaml_load(io.StringIO(STARTER))
    if not path.exists():
        return _merged(starter, starter)  # as the next build will read it
    written = _loaded(path)
    named = (path.parent / str(written.get("docs_dir", "docs"))).resolve()
    if named != docs.resolve():
        if any(named.rglob("*.md")):
            raise ScorecardError(
                f"it belongs to another site, whose pages are in {named.name}/",
                "Keep scorecards in a folder of their written: scorecard -C FOLDER",
                path=path,
            )
        notes.append(
            f"Plain mkdocs commands need `docs_dir: {starter['docs_dir']}` in {path.name}."
        )
    if has_dotfiles and "!.*" not in str(written.get("exclude_docs")):
        notes.append(
            "Plain mkdocs commands, such as gh-deploy, leave out your dotfiles unless "
            f'{path.name} has `exclude_docs: "!.*"`.'
        )
    merged = _merged(starter, written)
    if _theme(merged).get("font"):
        notes.append(
            f"theme.font in {path.name} would load fonts from Google, so it was ignored. Write "
            "`font: false`. To use a font, put it in site-custom/files/ and name it in extra_css."
        )
    elif _theme(written).get("font") is not False:
        notes.append(
            "Plain mkdocs commands, such as gh-deploy, load fonts from Google unless "
            f"{path.name} has `font: false` under theme."
        )
    return merged | {"theme": _theme(merged) | {"name": "material", "font": False}}


def site_dir(path: Path) -> str:
    """Return the folder that mkdocs.yml names for the site."""
    return str((_loaded(path) if path.exists() else {}).get("site_dir", "site"))


def _loaded(path: Path) -> Config:
    try:
        loader = get_yaml_loader(config=MkDocsConfig(config_file_path=str(path.absolute())))
        with path.open("rb") as file:
            written = yaml_load(file, loader)
    except (MkDocsException, TypeError) as error:
        raise ScorecardError(str(error), REMEDY, path=path) from None
    if not isinstance(written, dict):
        raise ScorecardError("it does not hold settings of the form name: value", REMEDY, path=path)
    if isinstance(written.get("theme"), str):
        written["theme"] = {"name": written["theme"]}
    if (
        isinstance(written.get("theme"), dict)
        and written["theme"].get("name", "material") != "material"
    ):
        raise ScorecardError("the pages need the theme named material", REMEDY, path=path)
    return written


def _merged(starter: Config, written: Config) -> Config:
    merged = starter | written
    for name in ("theme", "extra", "validation"):
        if isinstance(written.get(name), dict):
            merged[name] = starter[name] | written[name]
    for name in ("extra_css", "extra_javascript", "extra_templates"):
        if isinstance(written.get(name), list):
            merged[name] = [file for file in starter[name] if file not in written[name]] + written[
                name
            ]
    if isinstance(nav := written.get("nav"), list) and _RANKINGS not in str(nav):
        # A file that an earlier release wrote lacks this tab.
        merged["nav"] = [*nav[:1], {"Rankings": _RANKINGS}, *nav[1:]]
    if isinstance(written.get("exclude_docs"), str):
        merged["exclude_docs"] = f"{starter['exclude_docs']}\n{written['exclude_docs']}"
    if isinstance(written.get("plugins"), list):
        search = starter["plugins"][0]
        merged["plugins"] = [
            search if plugin == "search" else plugin for plugin in written["plugins"]
        ]
    return merged


def warnings(config: Config, published: Container[str]) -> Iterator[str]:
    """Warn of settings that would fail in silence. `published` holds the site's file paths."""
    for setting, path in _named_files(config):
        address = urlsplit(path)
        name = address.path.removeprefix("./").lstrip("/")
        if address.netloc:
            yield f"{setting} in mkdocs.yml makes every page contact {address.netloc}."
        elif not address.scheme and name not in published and not (_THEME / name).is_file():
            yield (
                f"{setting} in mkdocs.yml names {path}, which is not in site-custom/files/. "
                "Put the file there, and give its path from that folder."
            )
    for role, colour in _colours(config):
        if not _HEX.fullmatch(colour) and colour.replace("-", " ") not in _NAMES[role].split(", "):
            yield (
                f"The {role} colour in mkdocs.yml is {'empty' if colour == 'None' else colour}, "
                f'so it has no effect. Write a colour in quotes, as in "#0b5fff", or one of: '
                f"{_NAMES[role]}."
            )


def brand_styles(config: Config) -> str:
    """Write the CSS for exact colours, since the theme knows colours only by name.

    The header takes the exact colour, and links take the nearest shade that can be read.
    """
    rules = []
    for role, colour in _colours(config):
        if not _HEX.fullmatch(colour):
            continue
        digits = colour[1:] if len(colour) == 7 else "".join(digit * 2 for digit in colour[1:])
        exact = tuple(byte / 255 for byte in bytes.fromhex(digits))
        text = _css(_WHITE if _contrast(exact, _WHITE) >= _READABLE else _BLACK)
        chosen = f'body[data-md-color-{role}="{colour}"]'
        link = "--md-typeset-a-color" if role == "primary" else "--md-accent-fg-color"
        if role == "primary":
            rules.append(
                f"{chosen} {{ --md-primary-fg-color: {colour}; --md-primary-fg-color--light: "
                f"{colour}; --md-primary-fg-color--dark: {colour}; --md-primary-bg-color: {text};"
                f" --md-primary-bg-color--light: {text}; }}"
            )
        rules += [
            f"{chosen} {{ {link}: {_readable(exact, _WHITE)}; }}",
            f'@media screen {{ {chosen}[data-md-color-scheme="slate"] '
            f"{{ {link}: {_readable(exact, _SLATE)}; }} }}",
        ]
    return "\n".join(rules)


def _theme(config: Config) -> Config:
    return config["theme"] if isinstance(config.get("theme"), dict) else {}


def _named_files(config: Config) -> Iterator[tuple[str, str]]:
    theme = _theme(config)
    yield from ((f"theme.{key}", str(theme[key])) for key in ("logo", "favicon") if theme.get(key))
    for key in ("extra_css", "extra_javascript"):
        if isinstance(config[key], list):
            yield from ((key, file) for file in config[key] if isinstance(file, str))


def _colours(config: Config) -> list[tuple[str, str]]:
    given = _theme(config).get("palette")
    palettes = given if isinstance(given, list) else [given]
    colours = (
        (role, str(palette[role]))
        for palette in palettes
        for role in _NAMES
        if isinstance(palette, dict) and role in palette
    )
    return list(dict.fromkeys(colours))


def _readable(colour: _Colour, background: _Colour) -> str:
    hue, lightness, saturation = colorsys.rgb_to_hls(*colour)
    while _contrast(colour, background) < _READABLE:
        lightness += -0.01 if background == _WHITE else 0.01
        colour = tuple(
            round(c * 255) / 255 for c in colorsys.hls_to_rgb(hue, lightness, saturation)
        )
    return _css(colour)


def _contrast(one: _Colour, other: _Colour) -> float:
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: _Colour) -> float:
    red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in colour)
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def _css(colour: _Colour) -> str:
    return "#" + bytes(round(channel * 255) for channel in colour).hex()
