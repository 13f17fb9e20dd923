"""Small simulated evaluations, and ways to read the sites that they give."""

import html
import json
import random
import re
from html.parser import HTMLParser

import polars as pl

from typer_app import Workspace

NOTICE = "Simulated for a test."
DARIJA_WITH_FRENCH = "بغيت نعرف le numéro de commande ديالي دابا"
NKO = "ߌ ߣߌ߫ ߛߐ߰ߡߊ߬ ߒ ߓߊߘߋ߲"
# No page could hold these words unless it quoted a transcript.
SENTENCES = {
    "fr": "zorblat quimpax [Velmira Dostrak](name) fendrolu 48213 glanvir truxome",
    "ary+fr": DARIJA_WITH_FRENCH,
    "nqo": NKO,
}
QUOTING = '[site]\ntranscripts = "examples"\nbreakdowns = ["channel", "client", "prompt"]\n'
SETTINGS = """
[normalizers.house]
extends = "standard"
variants = [["glanvir", "glanvyr"]]

[[gate.protect]]
language = "nqo"
max_regression = 0.01
"""
VERSION = "systems/atlas/2.0"
CARD = f"{VERSION}/2026-02-01_calls"


def utterances(seed=0, error_rate=0.2, nko_error_rate=None):
    """Each language has four speakers, each with three utterances."""
    rng, rows = random.Random(seed), []
    for language, reference in SENTENCES.items():
        rate = nko_error_rate if language == "nqo" and nko_error_rate else error_rate
        words = reference.replace("[", "").replace("](name)", "").split()
        for number in range(12):
            heard = [
                rng.choice(["", word[::-1], f"{word} wuzzlek"]) if rng.random() < rate else word
                for word in words
            ]
            speaker = f"spkid{len(rows) // 3:02}"
            rows.append(
                {
                    "id": f"clipid{len(rows):02}",
                    "language": language,
                    "speaker": speaker,
                    "recording": f"callid{len(rows) // 3:02}",
                    "duration": 1.5 + number % 3 * 2,
                    "channel": ["mobile", "landline"][number % 2],
                    "client": f"{speaker}@example.org",
                    "prompt": words[0],
                    "reference": reference,
                    "hypothesis": " ".join(heard),
                }
            )
    return pl.DataFrame(rows)


def ingest(workspace, frame, version, date, system="atlas", test_set="calls", **more):
    return workspace.ingest(
        frame, system=system, version=version, test_set=test_set, date=date, **more
    )


def full_workspace(folder):
    """One of everything that a site shows. Version 2.0 is better overall and worse in N'Ko."""
    (folder / "scorecard.toml").write_text(QUOTING + SETTINGS)
    workspace = Workspace(folder)
    ingest(workspace, utterances(1, 0.5, 0.01), "1.0", "2026-01-01", notice=NOTICE)
    ingest(workspace, utterances(2, 0.1, 0.6), "2.0", "2026-02-01")
    garbled = pl.when(pl.int_range(pl.len()) == 0).then(pl.lit(" Ã©zorblatÃ© ÅŸÄƒ"))
    detected = utterances(3, 0.3).with_columns(
        detected_language=pl.lit("fr"), hypothesis=pl.col("hypothesis") + garbled.fill_null("")
    )
    ingest(workspace, detected, "2.0", "2026-02-01", language_mode="detected")
    ingest(workspace, utterances(4), "7", "2026-02-02", system="boreal")
    second = utterances(5, 0.03).select("id", "hypothesis")
    workspace.agreement(second, test_set="calls", transcriber="second", date="2026-01-05")
    forced = {"language_mode": "forced"}
    workspace.rescore("atlas@2.0", normalizer="house", **forced)
    workspace.gate("atlas@2.0", **forced)
    spot_check(workspace, "atlas", "2.0")
    return workspace


def spot_check(workspace, system, version):
    sheet = workspace.folder / "sheet.csv"
    sheet.write_text("call,type,element\ncallid00,name,Velmira Dostrak\ncallid01,number,48213\n")
    calls = {"id": ["callid00", "callid01"], "hypothesis": ["Velmira Dostrek", "fendrolu 48213"]}
    workspace.spot_check(
        sheet, pl.DataFrame(calls), system=system, version=version, date="2026-01-20", notice=NOTICE
    )


def files_of(folder):
    found = (file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in found}


def words_in(folder, words):
    present = set()
    for content in files_of(folder).values():
        text = html.unescape(content.decode("utf-8", "replace")).lower()
        text = re.sub(r"\\u[0-9a-f]{4}", lambda escape: json.loads(f'"{escape[0]}"'), text)
        text = re.sub(r"\d*\.\d+", "", text)  # a rate's digits can spell any number
        present |= {word for word in words if word in text}
    return present


def source_of(site, address):
    return (site / address / "index.html").read_text("utf-8")


def text_of(site, address):
    """What a page says, without its charts."""
    article = re.search(r"<article.*</article>", source_of(site, address), re.S)[0]
    article = re.sub(r"<svg.*?</svg>|</?(a|b|bdi|button)\b[^>]*>", "", article, flags=re.S)
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", article)).split())


def tags_of(source):
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(source)
    return found
