"""Collect every message from the source, and bring our .po files up to date: `make messages`."""

from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import write_po

from typer_app.locales import BUILT_IN, TEMPLATE
from typer_app.locales.po_files import catalog_in, faults, forms_of, is_translated

_KEYWORDS = {"message": (1,), "plural": (1, 2), "message_in": ((1, "c"), 2)}
_MOST_WORDS_OF_A_LABEL = 3
_MOST_USES_SHOWN = 3


def extracted(*, with_uses: bool = False) -> Catalog:
    """Collect the messages, each with the files that hold it and any `Translators:` comment.

    `with_uses` adds the lines that use a short label, which alone could mean several things.
    """
    catalog = Catalog(project="asr-scorecard", fuzzy=False, header_comment="")
    for name, path, method in _sources():
        lines = path.read_text("utf-8").splitlines()
        options = {"extensions": "jinja2.ext.do", "silent": "false"}
        for line, english, comments, context in extract_from_file(
            method, path, _KEYWORDS, ["Translators:"], options, strip_comment_tags=True
        ):
            entry = catalog.add(english, None, [(name, 0)], auto_comments=comments, context=context)
            entry = catalog.get(entry.id, context) or entry
            entry.flags.clear()  # gettext's own checks do not know `{name:words}`
            is_label = len(forms_of(english)[0].split()) <= _MOST_WORDS_OF_A_LABEL
            if with_uses and is_label and len(entry.auto_comments) < _MOST_USES_SHOWN:
                entry.auto_comments.append(_use(lines[line - 1], forms_of(english)[0]))
    return catalog


def unfinished(template: Catalog, catalog: Catalog) -> Iterator[str]:
    """Describe each of the template's messages that a catalog lacks or has wrong."""
    for wanted in template:
        if not wanted.id:
            continue
        entry = catalog.get(wanted.id, wanted.context)
        if entry and is_translated(entry) and forms_of(entry.id) == forms_of(wanted.id):
            yield from faults(entry)
        else:
            yield f"no translation of {forms_of(wanted.id)[0]!r}"


def built_in_catalogs() -> dict[Path, Catalog]:
    paths = sorted(BUILT_IN.glob("*.po"))
    return {path: catalog_in(path.read_text("utf-8"), path, path.stem) for path in paths}


def update() -> None:
    """Rewrite the template and each .po file, and say what is left to translate."""
    _write(TEMPLATE, extracted(with_uses=True), has_header=False)
    template = extracted()
    for path, catalog in built_in_catalogs().items():
        catalog.update(template, no_fuzzy_matching=True, update_creation_date=False)
        _write(path, catalog, has_header=True)
        left = len(list(unfinished(template, catalog)))
        print(f"{path.name}: {len(template)} messages, {left} to translate or mend")


def _sources() -> Iterator[tuple[str, Path, str]]:
    package, templates = BUILT_IN.parent, Path(str(files("typer_app.templates")))
    for path in sorted(package.rglob("*.py")):
        yield path.relative_to(package.parent).as_posix(), path, "python"
    for path in sorted(templates.rglob("*")):
        if path.suffix in (".html", ".xml", ".svg", ".md"):
            name = f"templates/{path.relative_to(templates).as_posix()}"
            yield name, path, "jinja2.ext:babel_extract"


def _use(line: str, english: str) -> str:
    start = max(0, line.find(english) - 45)
    return f"As in: {line[start : start + 110].strip()}"


def _write(path: Path, catalog: Catalog, *, has_header: bool) -> None:
    """Write a catalog without line numbers, which would change with every edit of the source."""
    for entry in catalog:
        entry.flags &= {"fuzzy"}
    with path.open("wb") as file:
        write_po(
            file,
            catalog,
            width=0,
            omit_header=not has_header,
            ignore_obsolete=True,
            include_lineno=False,
        )


if __name__ == "__main__":
    update()
