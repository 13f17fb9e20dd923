"""What the pages say."""

import csv
import html
import io
import re
from urllib.parse import urlsplit
from xml.etree import ElementTree

import jiwer
import polars as pl
import pytest
from publish.site_support import (
    CARD,
    NOTICE,
    VERSION,
    files_of,
    ingest,
    source_of,
    spot_check,
    tags_of,
    text_of,
    utterances,
)

from typer_app import Workspace
from typer_app.report.matching_rule import MATCHING_RULE

pytestmark = pytest.mark.slow

ATOM = {"": "http://www.w3.org/2005/Atom"}


def test_a_version_opens_with_the_rate_the_gate_the_change_and_the_weakest_language(site):
    frame = utterances(2, 0.1, 0.6)
    references = [re.sub(r"\[|\]\(name\)", "", text).lower() for text in frame["reference"]]
    rate = jiwer.wer(references, [text.lower() for text in frame["hypothesis"]])
    opening = text_of(site, VERSION).split("By language")[0]
    assert f"atlas 2.0 made about {rate * 100:.0f} errors per 100 words on calls" in opening
    assert "May it ship? No It fails the release gate" in opening
    assert re.search(r"What changed\?.*atlas 1\.0.*worse in N.Ko", opening)
    assert re.search(r"What needs attention\? N.Ko", opening)


def test_a_scorecard_has_every_section(site):
    text = text_of(site, CARD)
    for expected in (
        "Each row is the language spoken in the audio",
        "The utterances that changed most",
        "Detecting the language instead of being told it",
        "Mistaken languages",
        "By channel",
        "Human floor",
        "How much is spelling convention?",
        "Do tones and diacritics count?",
        "Permanent link",
        "What counts as intact",
    ):
        assert expected in text
    assert MATCHING_RULE in text_of(site, "guide")


def test_with_one_language_the_weakest_group_needs_attention(tmp_path):
    rows = {
        "reference": ["a b c d"] * 40,
        "hypothesis": ["a b c d", "a b c d", "a b c x", "x x x d"] * 10,
        "noise": ["none", "none", "office", "street"] * 10,
        "errors_by_another_tool": ["0", "0", "1", "3"] * 10,
    }
    (tmp_path / "scorecard.toml").write_text(
        '[site]\nbreakdowns = ["noise", "errors_by_another_tool"]'
    )
    workspace = Workspace(tmp_path)
    ingest(workspace, pl.DataFrame(rows), "1", "2026-01-01")
    text = text_of(workspace.build().path, "systems/atlas/1")
    assert "What needs attention? Noise: street Its word error rate is 75.0%" in text


def test_what_was_not_measured_is_said_once(small):
    text = text_of(small.build().path, "systems/atlas/1.0")
    assert text.count("Not measured") == 1
    assert "Not checked" in text
    assert "human transcribers disagree" in text.split("Not measured")[1]


def test_the_notice_goes_with_every_figure(site):
    without = {"guide/index.html", "404.html"}
    shown = {
        name: content
        for name, content in files_of(site).items()
        if name.endswith((".html", ".csv", "feed.xml", "badge.svg")) and name not in without
    }
    assert len(shown) > 100
    assert [name for name, content in shown.items() if NOTICE.encode() not in content] == []


def test_every_link_leads_somewhere_inside_the_site(site):
    pages = {page: tags_of(page.read_text("utf-8")) for page in site.rglob("index.html")}
    reached = set()
    for page, tags in pages.items():
        ids = [attributes["id"] for _, attributes in tags if "id" in attributes]
        assert len(ids) == len(set(ids))
        for _, attributes in tags:
            assert attributes.get("popovertarget", ids[0]) in ids
            link = urlsplit(attributes.get("href") or attributes.get("src") or "")
            assert not (link.scheme or link.netloc or link.path.startswith("/"))
            target = (page.parent / link.path).resolve() if link.path else page
            assert target.is_file(), f"{page} names {link.path}"
            reached.add(target)
            if link.fragment:
                assert link.fragment in [attributes.get("id") for _, attributes in pages[target]]
    assert reached >= set(pages)


def test_the_sql_under_each_table_gives_its_download(built):
    workspace, result = built
    pattern = r'<a href="([^"]+\.csv)" download>.*?<pre>(.*?)</pre>'
    checked = {}
    for page in sorted(result.path.rglob("index.html")):
        source = page.read_text("utf-8")
        tables = re.findall(pattern, source, re.S)
        assert len(tables) >= source.count("<table")
        assert len(tables) == len(dict(tables))
        # The same query on another scoring proves nothing more.
        checked |= {re.sub(r"\d+|'.*?'", "", html.unescape(q)): (page, n, q) for n, q in tables}
    assert len(checked) >= 24
    for page, name, query in checked.values():
        header, *rows = csv.reader(io.StringIO((page.parent / name).read_text("utf-8-sig")))
        frame = workspace.sql(html.unescape(query))
        assert header == [*frame.columns, "notice"]
        assert [row[:-1] for row in rows] == list(map(as_written, frame.rows())), name
        assert not re.search(r"\b_[a-z]+|\bbase\.", query), "only documented views and macros"


def as_written(row):
    def cell(value):
        if isinstance(value, float):
            return round(value, 9) + 0
        return " ".join(value) if isinstance(value, list) else "" if value is None else value

    return [str(cell(value)) for value in row]


def test_the_feed_lists_scorecards_and_spot_checks_newest_first(site):
    entries = ElementTree.parse(site / "feed.xml").findall("entry", ATOM)
    assert [entry.findtext("updated", None, ATOM)[:10] for entry in entries] == [
        "2026-02-02", "2026-02-01", "2026-02-01", "2026-01-20", "2026-01-01",
    ]  # fmt: skip
    assert len({entry.findtext("id", None, ATOM) for entry in entries}) == 5
    assert all((site / entry.find("link", ATOM).get("href")).is_file() for entry in entries)


def test_a_badge_tells_the_latest_outcome(site):
    def said(system):
        return " ".join(
            ElementTree.parse(site / f"systems/{system}/badge.svg").getroot().itertext()
        )

    assert "atlas 2.0: gate failed" in said("atlas")
    assert "boreal 7: gate not run" in said("boreal")


def test_a_pass_on_one_test_set_does_not_hide_a_failure_on_another(small):
    (small.folder / "scorecard.toml").write_text("[[gate.protect]]\nmax_rate = 0.6")
    ingest(small, utterances(1, 1).head(12), "1.0", "2025-12-01", test_set="noisy")
    outcomes = [small.gate("atlas@1.0", test_set=name).outcome for name in ("calls", "noisy")]
    assert outcomes == ["pass", "fail"]
    site = small.build().path
    assert re.search(r"ship\? No .* That was on noisy", text_of(site, "systems/atlas/1.0"))
    passing_run = text_of(site, "systems/atlas/1.0/2026-01-01_calls")
    assert re.search(r"ship\? No .* That was on noisy.* passes the release gate", passing_run)
    assert "gate failed" in (site / "systems/atlas/badge.svg").read_text("utf-8")


def test_the_lowest_pooled_rate_does_not_hide_where_a_rival_is_better(tmp_path):
    workspace = Workspace(tmp_path)
    ingest(workspace, utterances(1, 0.01, 1), "1", "2026-01-01")
    ingest(workspace, utterances(2, 0.9, 0.01), "7", "2026-01-01", system="boreal")
    text = text_of(workspace.build().path, "test-sets/calls")
    assert re.search(
        r"atlas 1 has the lowest overall rate\. But boreal 7 .{0,50}is better in N.Ko", text
    )


def test_a_trend_breaks_where_the_normalizer_changed(small):
    ingest(small, utterances().head(12), "2.0", "2026-02-01", normalizer="none")
    site = small.build().path
    assert "normalizer changed at 2.0" in text_of(site, "systems/atlas")
    assert "<title>Not comparable: normalizer changed</title>" in source_of(site, "systems/atlas")
    assert "What changed? Not comparable" in text_of(site, "systems/atlas/2.0")


def test_a_vocabulary_is_set_against_its_own_system_and_a_stale_rival_against_none(small):
    frame = utterances(7).head(12)
    ingest(small, frame, "1.0", "2026-01-01", custom_vocabulary="shop")
    ingest(small, frame, "3", "2026-09-01", system="boreal")
    site = small.build().path
    tuned = text_of(site, "systems/atlas/1.0/2026-01-01_calls_vocabulary-shop")
    assert "Against the same system without it" in tuned
    rivals = text_of(site, "test-sets/calls")
    assert "they are not ranked" in rivals
    assert "243 days apart" in rivals
    assert "shop" not in rivals


def test_tones_scored_apart_have_their_own_table(tmp_path):
    (tmp_path / "scorecard.toml").write_text('[normalizers.apart]\ndiacritics = "separate"')
    rows = {"reference": ["bá sò kó jí"], "hypothesis": ["bà sò kó jí"], "language": ["bm"]}
    workspace = Workspace(tmp_path)
    ingest(workspace, pl.DataFrame(rows), "1", "2026-01-01", normalizer="apart")
    text = text_of(workspace.build().path, "systems/atlas/1")
    assert re.search(r"Tones right .* Bambara 75\.0%", text)


def test_a_sample_whose_only_speaker_was_forgotten_leaves_the_site(tmp_path):
    workspace = Workspace(tmp_path)
    for system, version in (("atlas", "1"), ("atlas", "2"), ("boreal", "1")):
        ingest(workspace, utterances().head(3), version, "2026-01-01", system)
    workspace.forget("spkid00")
    assert "Nothing has been measured" in text_of(workspace.build().path, "")


def test_a_spot_check_alone_makes_a_site(tmp_path):
    workspace = Workspace(tmp_path)
    spot_check(workspace, "atlas", "1.0")
    site = workspace.build().path
    assert "Spot check only" in text_of(site, "")
    assert "no error rate has been measured" in text_of(site, "systems/atlas/1.0")
    text = text_of(site, "systems/atlas/1.0/spot-check_2026-01-20")
    assert "1 of 2 decisive elements" in text
    assert "is not an error rate" in text


def test_a_store_whose_last_run_was_removed_makes_a_site(small):
    small.remove("atlas@1.0")
    assert "Nothing has been measured" in text_of(small.build().path, "")


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ({"reference": [""], "hypothesis": ["a b"]}, "has no error rate"),
        ({"reference": ["a"], "hypothesis": ["a"]}, "0.0 errors per 100 words"),
        ({"reference": ["a"], "hypothesis": ["b " * 500]}, "there can be more than 100"),
        (
            {"reference": ["a b", ""], "hypothesis": ["", "c"], "language": ["en", "fr"]},
            "the pooled rate would be 150.0%",
        ),
        (
            {
                "reference": ["a"],
                "hypothesis": ["b"],
                "alignment": ['[{"op":"S","ref":"a","hyp":"b"}]'],
            },
            "Its rules are not known here",
        ),
    ],
)
def test_the_smallest_runs_are_published(tmp_path, rows, expected):
    workspace = Workspace(tmp_path)
    for system, version in (("atlas", "1"), ("atlas", "2"), ("boreal", "1")):
        ingest(workspace, pl.DataFrame(rows), version, "2026-01-01", system)
    assert expected in text_of(workspace.build().path, "systems/atlas/2")


def test_all_transcripts_are_spread_over_small_pages(tmp_path):
    (tmp_path / "scorecard.toml").write_text('[site]\ntranscripts = "all"')
    call = [f"w{number}" for number in range(20_000)]
    rows = {
        "id": [f"u{number}" for number in range(451)],
        "reference": [" ".join(call), *["one two three"] * 450],
        "hypothesis": [" ".join(call[::2]), *["one too three"] * 450],
    }
    workspace = Workspace(tmp_path)
    ingest(workspace, pl.DataFrame(rows), "1", "2026-01-01", language="en")
    result = workspace.build()
    pages = list((result.path / "systems/atlas/1/2026-01-01_calls/en").rglob("index.html"))
    ids = [
        found
        for page in pages
        for found in re.findall(r"<bdi>(u\d+)</bdi><small>", page.read_text("utf-8"))
    ]
    assert sorted(ids) == sorted(rows["id"])
    assert result.transcripts == 451
    assert max(page.stat().st_size for page in pages) < 200_000
