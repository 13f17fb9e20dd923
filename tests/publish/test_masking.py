"""The card numbers here are the test numbers that payment processors publish."""

import csv
import io
import re

import polars as pl
import pytest
from publish.site_support import files_of, ingest, text_of, words_in
from support import settings

from typer_app import Workspace
from typer_app.publish.card_numbers import number_words
from typer_app.publish.masking import MASK, Mask

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def mask():
    return Mask(number_words(["fr", "ar", "zh", "de", "th"]))


@pytest.mark.parametrize(
    "card",
    [
        "4012888888881881",
        "4012 8888 8888 1881",
        "4012-8888-8888-1881",
        "4012\u00a08888\u00a08888\u00a01881 12 29",
        "4 0 1 2 8 8 8 8 8 8 8 8 1 8 8 1",
        "40, 12, 88, 88, 88, 88, 18, 81",
        "4012 uh 8888 and then 8888 1881",
        "4012 8888 8888 1882",  # misheard, so its checksum fails
        "3782 822463 10005",
        "2223 0031 2200 3222",
        "4222222222222",
        "٤٠١٢ ٨٨٨٨ ٨٨٨٨ ١٨٨١",
        "߄߀߁߂ ߈߈߈߈ ߈߈߈߈ ߁߈߈߁",
        "４０１２８８８８８８８８１８８１",
        "Four oh one two, double eight double eight, uh, triple eight eight, one eight eight one",
        "forty twelve eighty-eight eighty-eight uh eighty-eight eighty-eight eighteen eighty-one",
        "quarante douze 8888 8888 dix-huit quatre-vingt-un",
        "vierzig zwölf achtundachtzig achtundachtzig 8888 achtzehn einundachtzig",
        "四零一二八八八八八八八八一八八一",
        "naani fu kelen fila " + "seegin " * 8 + "kelen seegin seegin kelen",
        "ربعة زيرو واحد جوج " + "تمنية " * 8 + "واحد تمنية تمنية واحد",
    ],
)
def test_a_card_is_masked_however_it_is_written(mask, card):
    shown = mask.apply({"reference": f"my card is {card} thanks"})["reference"]
    assert set(re.findall(r"\w+", shown)) - {"uh", "and", "then"} == {"my", "card", "is", "thanks"}


@pytest.mark.parametrize(
    "text",
    [
        "call 0033 6 12 34 56 78",
        "order 1234 5678 9012 3456",
        "in 2018 2019 2020 2021",
        "four hundred fifty two thousand three hundred twenty one dollars",
        "บรรดาเพื่อนนักมวยปล้ำยังแสดงความชื่นชมสรรเสริญลูนาอีกด้วย",
        "from $4,512,000 to $4,733,000",
    ],
)
def test_other_numbers_stay(mask, text):
    assert mask.apply({"reference": text}) == {"reference": text}


@pytest.mark.parametrize("label", ["3081-166546-0000", "10004088536354799741.wav"])
def test_the_ids_of_public_corpora_stay(mask, label):
    assert mask.apply({"utterance_id": label}) == {"utterance_id": label}


def test_no_file_holds_a_card_or_a_piece_of_one_and_no_figure_changes(tmp_path):
    workspace = Workspace(tmp_path)
    references = [
        "my card is 6011 0009 9013 9424 thanks",
        "It is 5105105105105100, Ã© yes",
        "three five six six zero zero two zero two zero three six zero five zero five",
        "a table for 15 people",
    ]
    heard = {
        "1": ["my card is 6011000990139424 thanks", "it is 5105 1051 0510 5100 yes"],
        "2": ["my card is 6011 0009 9031 thanks", "it is 5105105105105700 yes"],
    }
    for system, version in (("atlas", "1"), ("atlas", "2"), ("boreal", "2"), ("cirrus", "2")):
        rows = {
            "id": ["one", "two", "card_4012888888881881", "four"],
            "paid_with": ["4012888888881881", "cash"] * 2,
            "reference": references,
            "hypothesis": [*heard[version], "3566 0020 2036 0505", "a table for 50 people"],
        }
        ingest(workspace, pl.DataFrame(rows), version, "2026-01-01", system, language="en")
    sheet = tmp_path / "sheet.csv"
    sheet.write_text("call,type,element\nc,number,3714 496353 98431\n")
    call = pl.DataFrame({"id": ["c"], "hypothesis": ["it is 3714 496353 98437"]})
    workspace.spot_check(sheet, call, system="atlas", version="2")
    settings(workspace, '[site]\nbreakdowns = ["paid_with"]')
    pieces = ["6011", "0009", "9013", "9424", "9031", "5105", "1051", "5700", "3566", "2036"]
    pieces += ["0505", "40128888", "3714", "496353", "9843", "six six", "five zero"]

    def figures(site):
        return (site / "systems/atlas/2/2026-01-01_calls/languages.csv").read_bytes()

    private = figures(workspace.build().path)
    site = workspace.build(transcripts="all").path
    for name, content in files_of(site).items():
        if not name.startswith("assets/"):
            text = re.sub(r"</?(mark|bdi)>|<svg.*?</svg>", "", content.decode("utf-8", "replace"))
            text = re.sub(r"\d*\.\d+|\b(?=\d*[a-f])[0-9a-f-]{8,}", "", text)  # rates and digests
            assert [piece for piece in pieces if piece in text] == [], name
    assert figures(site) == private
    page = text_of(site, "systems/atlas/2/2026-01-01_calls/en")
    assert f"my card is {MASK}" in page
    assert "Wrong 15 50" in page


def test_a_card_that_pauses_cut_into_utterances_is_masked(tmp_path):
    said = ["it is 6011", "okay", "0009 9013", "9424 yes", "and the flat is number 1205"]
    heard = ["it is 6011", "okay", "0009 9030", "9424 yes", "and the flat is number 1205"]
    speakers = ["customer", "agent", "customer", "customer", "customer"]
    rows = {"reference": said, "hypothesis": heard, "speaker": speakers, "recording": "call"}
    workspace = Workspace(tmp_path)
    ingest(workspace, pl.DataFrame(rows), "1", "2026-01-01", language="en")
    site = workspace.build(transcripts="all").path
    page = text_of(site, "systems/atlas/1/2026-01-01_calls/en")
    assert set(re.findall("6011|0009|9013|9030|9424|1205", page)) == {"1205"}


def test_the_audio_of_a_card_number_is_not_published(mask):
    row = {"reference": "4012 8888 8888 1881", "audio": "call.wav"}
    assert mask.apply(row)["audio"] is None
    assert mask.apply(row | {"reference": "hello"})["audio"] == "call.wav"


def test_paths_lose_their_folders_and_stay_apart(tmp_path):
    ids = ["/home/anna/a.wav", "C:\\bruno\\a.wav", "a.wav", "https://carla.example/b.wav?key=k/ey"]
    rows = {"id": ids, "recording": ids, "speaker": "voices/dorothea/s1", "reference": "a b"}
    workspace = Workspace(tmp_path)
    ingest(workspace, pl.DataFrame(rows | {"hypothesis": "a c"}), "1", "2026-01-01", language="en")
    site = workspace.build(transcripts="all").path
    assert words_in(site, ["/anna", "bruno", "carla", "key=k", "dorothea"]) == set()
    download = site / "systems/atlas/1/2026-01-01_calls/en/utterances.csv"
    shown = [row["utterance_id"] for row in csv.DictReader(io.StringIO(download.read_text()))]
    assert shown == ["a.wav (2)", "a.wav (3)", "a.wav", "b.wav"]
