import tomllib
from pathlib import Path

CHECKOUT = Path(__file__).parents[1]


def test_the_wheel_lists_every_package():
    listed = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["tool"]["setuptools"]
    folders = {file.parent.relative_to(CHECKOUT) for file in CHECKOUT.glob("typer_app/**/*.py")}
    assert {".".join(folder.parts) for folder in folders} <= set(listed["packages"])


def test_every_package_is_in_the_wheel():
    checkout = Path(__file__).parents[1]
    listed = tomllib.loads((checkout / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]
    folders = {
        listed["package-dir"].get(name, name.replace(".", "/")) for name in listed["packages"]
    }
    packages = (checkout / "typer_app").rglob("__init__.py")
    assert {path.parent.relative_to(checkout).as_posix() for path in packages} <= folders
