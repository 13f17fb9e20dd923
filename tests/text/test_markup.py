"""What standard@3 removes or repairs, what it must leave, and what it says of it."""

import json
from pathlib import Path

import polars as pl
import pytest

from typer_app.measures.registry import MEASURES
from typer_app.scoring.core import score_run
from typer_app.scoring.options import ScoringOptions
from typer_app.scoring.utterances import as_utterances
from typer_app.settings import Settings
from typer_app.workspace import Workspace

pytestmark = pytest.mark.slow

CASES = Path(__file__).with_name("markup_cases")


def test_the_small_cases_hold_with_no_settings(tmp_path):
    workspace, expected = Workspace(tmp_path), {}
    for folder in sorted(CASES.iterdir()):
        case = json.loads((folder / "case.json").read_text())
        source, *rest = case["args"]
        options = {name[2:]: value for name, value in zip(rest[::2], rest[1::2], strict=True)}
        if "reference" in options:
            options["reference"] = folder / options["reference"]
        workspace.ingest(folder / source, system="s", version="1", test_set=folder.name, **options)
        expected[folder.name] = (case["errors"], case["words"])
    rows = workspace.sql("select test_set, errors, words from run_scores").rows()
    assert {name: (errors, words) for name, errors, words in rows} == expected


CHANGED = [
    ("en", "<think>a\nb</think> yes <think>c</think> no", "yes no"),
    ("en", "I hear a word.</think>Yes", "yes"),
    ("en", "<think>cut off by the limit", ""),
    ("en", 'a <lang code="fr">oui</lang><br>b <v Ann>c</v> <SPN> <foo>d</foo>', "a oui b c d"),
    ("en", "a <UNIN/> (inaudible) [?] (( )) ((maybe))", "a" + " [inaudible]" * 4 + " maybe"),
    ("en", "[keyboard clicking] a (laughs) b *sighs* (upbeat music) [ Mmm ]", "a b"),
    ("en", "[00:00.000 --> 00:02.000] a [ 0m1s20ms - 0m2s ] b <00:00:01.000>", "a b"),
    ("en", "00:00:01,000 --> 00:00:02,000 a", "a"),
    ("en", "Speaker 1: a [SPEAKER_00]: b spk0: c [S02] d", "a b c d"),
    ("en", "a {period} {\\an8}b ```text c```", "a b c"),
    ("en", "\x1b[38;5;71mwin\x1b[0m\x1b[32mdow\x1b[0m", "window"),
    ("en", "▁the ▁win dow", "the window"),
    ("en", "the win@@ dow", "the window"),
    ("fr", "l&#39;&eacute;t&eacute; caf\\u00e9\\ncaf\\xc3\\xa9 &lt;4", "l'été café café <4"),
    ("en", "thе Вook", "the book"),
    ("ru", "пpивет Bолга", "привет волга"),
    ("fr", "Ã©levÃ© lâ€™Ã©tÃ©", "élevé l'été"),
    ("bm", "cε bε", "cɛ bɛ"),
    ("ar", "کتاب جدید", "كتاب جديد"),
    ("fa", "كتاب", "کتاب"),
    ("ha", "'Ya’ya", "ƴaƴa"),
]
SPEECH = [
    ("en", "to [Wales] (local) <merci> {D you know} (the music of Spain) *really* (?) [3]"),
    ("en", "The next speaker: John, of R&D; cut&copying; I think so"),
    ("en", "5 μg of α-amylase, TNFα"),
    ("ru", "айфон iPhone SMSка"),
    ("el", "ένα γράμμα"),
    ("tr", "dağ"),
    ("pt", "NÃO, IRMÃ… São"),
    ("bm", "b'a fɔ 'yan'"),
]


@pytest.mark.parametrize(("language", "text", "tokens"), CHANGED)
def test_what_is_removed_or_repaired(normalizer, language, text, tokens):
    standard = normalizer("standard")
    assert standard.rules(language).tokens(text) == tokens.split()
    assert standard.normalize(pl.Series([text]), pl.Series([language]))[0] == tokens


@pytest.mark.parametrize(("language", "text"), SPEECH)
def test_speech_is_left_as_version_2_leaves_it(normalize, language, text):
    assert normalize(text, language) == normalize(text, language, "standard@2")


@pytest.fixture
def scored(normalizer):
    def run(pairs, **settings):
        rows = [(f"u{at}", *pair, "en") for at, pair in enumerate(pairs)]
        frame = pl.DataFrame(rows, ["id", "reference", "hypothesis", "language"], orient="row")
        options = ScoringOptions(normalizer(**settings), Settings())
        result = score_run(as_utterances(frame), options, MEASURES[:2], skips_missing=True)
        tokens = result.tables["aligned"].select("ref_tokens", "hyp_tokens").rows()
        return tokens, [warning["kind"] for warning in result.warnings]

    return run


@pytest.mark.parametrize(
    "texts",
    [
        ["Agent: hi there Customer: yes bye"],
        ["Ann: Hi.\nDr. Lee: There.\nAnn: Yes.\nDr. Lee: Bye."],
        ["Ann: Hi. Bob: There. Ann: Yes. Bob: Bye."],
        ["[Ann] hi [Bob] there [Ann] yes [Bob] bye"],
        ["Ann: hi", "Bob: there", "Ann: yes", "Bob: bye"],
        ["سعيد: hi\nليلى: there\nسعيد: yes\nليلى: bye"],
        ["Ann Lee  0:02\nhi there\nBob (0:09):\nyes\n1:02:03\nbye"],
    ],
)
def test_labels_that_recur_are_removed_on_either_side(scored, texts):
    for side, pairs in enumerate(
        [[(text, "x") for text in texts], [("x", text) for text in texts]]
    ):
        tokens, kinds = scored(pairs)
        assert " ".join(row[side] for row in tokens) == "hi there yes bye"
        assert kinds == ["removed_speaker_labels"]


@pytest.mark.parametrize(
    "texts",
    [
        ["Women: take care", "Women: take care", "a", "b", "c"],
        ["Findings: clear. Impression: normal.", "Findings: a mass. Impression: see above."],
        ["Note: a. Note: b."],
        ["[Date] I saw [Name] today. Tell [Name] to rest."],
        ["I told the Doctor: no"],
        ["[Inaudible] a [Music] b [Inaudible] c [Music]"],
    ],
)
def test_what_only_looks_like_a_label_stays(scored, texts):
    pairs = [(text, text) for text in texts]
    assert scored(pairs)[0] == scored(pairs, speaker_labels="keep")[0]


def test_a_prefix_that_nobody_said_is_a_label(scored):
    tokens, _ = scored([("hi", "Transcript: hi"), ("bye", "Transcript: bye")])
    assert tokens == [("hi", "hi"), ("bye", "bye")]


def test_a_run_cannot_change_the_references(scored):
    assert scored([("Ann: hi", "Ann: a\nBob: b\nAnn: c")])[0][0][0] == "ann hi"
    assert scored([("Agent: hi", "hi"), ("Customer: bye", None)])[0] == [("hi", "hi")]


@pytest.mark.parametrize(
    ("text", "kind", "setting"),
    [
        ("ok {period}", "removed_markup", "markup"),
        ("<think>so</think> ok", "removed_markup", "markup"),
        ("▁ok", "removed_markup", "markup"),
        ("[S01] ok", "removed_speaker_labels", "speaker_labels"),
        ("okâ€¦", "repaired_letters", "look_alikes"),
        ("оk", "repaired_letters", "look_alikes"),
    ],
)
def test_each_repair_is_told_and_can_be_turned_off(scored, text, kind, setting):
    assert scored([("ok", text)]) == ([("ok", "ok")], [kind])
    tokens, kinds = scored([("ok", text)], **{setting: "keep"})
    assert tokens != [("ok", "ok")]
    assert kind not in kinds
