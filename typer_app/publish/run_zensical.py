"""Run Zensical, the successor of Material for MkDocs, on the generated pages."""

import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import yaml  # type: ignore[import-untyped]

from typer_app.errors import ScorecardError
from typer_app.publish.draft import files_in
from typer_app.publish.mkdocs_config import REMEDY, Config


def run(path: Path, settings: Config, project: Path) -> None:
    """Build the site with these settings, which were read from the mkdocs.yml at `path`.

    Zensical reads and writes only inside its project, and keeps the pages' text in a cache there.
    So it works on a copy in `project`, which is deleted afterwards.
    """
    if not find_spec("zensical"):
        raise ScorecardError(
            'site.builder is "zensical", which is not installed.', "Run: pip install zensical"
        )
    docs, output = Path(settings["docs_dir"]), Path(settings["site_dir"])
    shutil.rmtree(project, ignore_errors=True)
    try:
        shutil.copytree(docs, project / "docs")
        inside = settings | {"docs_dir": "docs", "site_dir": "site"}
        if overrides := settings["theme"].get("custom_dir"):
            shutil.copytree(path.parent / overrides, project / "theme")
            inside["theme"] = settings["theme"] | {"custom_dir": "theme"}
        (project / "mkdocs.yml").write_text(yaml.dump(inside, sort_keys=False), "utf-8")
        command = [sys.executable, "-m", "zensical", "build"]
        done = subprocess.run(
            command, cwd=project, capture_output=True, encoding="utf-8", errors="replace"
        )
        if done.returncode:
            cause = done.stderr.strip().rpartition("\n")[2]
            raise ScorecardError(f"Zensical cannot build with it: {cause}", REMEDY, path=path)
        shutil.copytree(project / "site", output, dirs_exist_ok=True)
    finally:
        shutil.rmtree(project, ignore_errors=True)
    # Zensical leaves out dotfiles, and writes a 404 page that breaks under a sub-path.
    for name, file in files_in(docs):
        if name == "404.html" or "/." in f"/{name}":
            (output / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, output / name)
