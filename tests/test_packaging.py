import tomllib
from pathlib import Path

CHECKOUT = Path(__file__).parents[1]


def test_the_wheel_lists_every_package():
    listed = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["tool"]["setuptools"]
    in_wheel = {
        listed["package-dir"].get(name, name.replace(".", "/")) for name in listed["packages"]
    }
    folders = {file.parent.relative_to(CHECKOUT) for file in CHECKOUT.glob("typer_app/**/*.py")}
    assert {folder.as_posix() for folder in folders} <= in_wheel
