import tomllib
from pathlib import Path

CHECKOUT = Path(__file__).parents[1]


def test_the_wheel_lists_every_package():
    listed = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["tool"]["setuptools"]
    folders = {file.parent.relative_to(CHECKOUT) for file in CHECKOUT.glob("typer_app/**/*.py")}
    assert {".".join(folder.parts) for folder in folders} <= set(listed["packages"])
