"""Mistakes that the data itself shows are refused, and each refusal's remedy works."""

import random
import re

import jiwer
import polars as pl
import pytest
from asr_scorecard import compare, rank, score
from support import add, ingest_arguments, one, scorecard, settings

from typer_app.errors import ScorecardError
from typer_app.readers import read_runs
from typer_app.readers.schema import ReadOptions

SYLLABLES = [first + second for first in "bdfgklmnprstvz" for second in "aeiou"]


def sentences(count, seed=0):
    chance = random.Random(seed)
    return [
        " ".join("".join(chance.choices(SYLLABLES, k=2)) for _ in range(10)) for _ in range(count)
    ]


def heard(said, errors=1):
    """With the first words of ten wrong."""
    return [" ".join(["xyxy"] * errors + text.split()[errors:]) for text in said]


def pair(hypotheses, references):
    sides = pl.DataFrame({"hypothesis": hypotheses}), pl.DataFrame({"reference": references})
    return read_runs([sides[0]], [sides[1]], [], ReadOptions())


def long_table(header, said):
    return pl.concat(
        pl.DataFrame({header: name, "reference": said, "hypothesis": heard(said, errors)})
        for name, errors in (("greedy", 3), ("beam", 1))
    )


@pytest.mark.parametrize("ids", [None, "shared", "row numbers", "with the label"])
def test_systems_under_an_unknown_header_are_not_pooled(workspace, ids):
    row = pl.int_range(pl.len())
    given = {
        "shared": row % 8,
        "row numbers": row,
        "with the label": pl.format("{}-{}-a", "method", row % 8),
    }
    rows = long_table("method", sentences(8))
    rows = rows.with_columns(id=given[ids]) if ids else rows
    with pytest.raises(ScorecardError, match="several systems") as refusal:
        add(workspace, rows)
    advice = refusal.value.remedy.partition(". ")[0]
    columns = dict(re.findall(r"--column (\w+)=(\S+)", advice))
    add(workspace, rows, system=None, columns=columns)
    rates = dict(workspace.sql("select system, micro_wer from run_scores").iter_rows())
    assert rates == {"greedy": 0.3, "beam": 0.1}


@pytest.mark.parametrize(
    "rows",
    [
        long_table("accent", sentences(8)),
        long_table("batch", sentences(8)).with_columns(duration=pl.int_range(pl.len()) + 1),
        long_table("batch", ["yes", "no", "stop"] * 9),
    ],
    ids=["a condition", "other audio", "commands"],
)
def test_sentences_that_are_read_again_are_one_run(rows):
    assert len(read_runs([rows], [], [], ReadOptions())) == 1


@pytest.mark.parametrize(("old", "new"), [(5, 35), (35, 5), (0, 39), (10, 11), (10, 14)])
def test_a_moved_line_is_named(workspace, tmp_path, old, new):
    said = sentences(40)
    lines = heard(said)
    lines.insert(new, lines.pop(old))
    (references := tmp_path / "ref.txt").write_text("\n".join(said))
    (file := tmp_path / "hyp.txt").write_text("\n".join(lines))
    with pytest.raises(ScorecardError, match="out of step") as refusal:
        add(workspace, file, reference=references, format="lines")
    assert refusal.value.line - 1 in (min(old, new), min(old, new) + 1)
    if old == 5:
        lines.insert(old, lines.pop(new))
        file.write_text("\n".join(lines))
        add(workspace, file, reference=references, format="lines")
        assert one(workspace, "select micro_wer from run_scores") == {"micro_wer": 0.1}


def test_rows_in_another_order_are_refused():
    said = sentences(40)
    with pytest.raises(ScorecardError, match="out of step"):
        pair(heard(sorted(said)), said)


@pytest.mark.parametrize("words", [["yes", "no"], ["one", "two", "three", "four"], sentences(5)])
def test_a_system_that_guesses_among_commands_is_not_refused(words):
    chance = random.Random(1)
    for size in [5, 10, 20, 50, 200, 2000] * 4:
        assert pair(chance.choices(words, k=size), chance.choices(words, k=size))


def test_public_systems_are_in_step_until_a_line_moves(public_data):
    outputs = pl.read_parquet(public_data / "bake-off" / "outputs.parquet")
    for rows in outputs.filter(pl.col("language").is_in(["ja", "th"])).partition_by("model"):
        lines = rows["hypothesis"].to_list()
        assert pair(lines, rows["reference"])
        lines.insert(60, lines.pop(40))
        with pytest.raises(ScorecardError, match="out of step"):
            pair(lines, rows["reference"])


def with_ids(ids, **texts):
    return pl.DataFrame({"id": ids, **texts})


@pytest.mark.parametrize(
    ("ours", "theirs", "remedy"),
    [
        ("u{}_16k", "u{}", "Remove"),
        ("u{}", "u{}_16K", "Add"),
        ("wav/clean-u{}.wav", "u{}", "Remove"),
        ("u{}_16k", "u{}_8k", "Change"),
    ],
)
@pytest.mark.parametrize("first", [0, 10])
def test_ids_that_differ_by_a_constant_are_named(workspace, ours, theirs, remedy, first):
    said = sentences(20)
    ids = [(ours if at >= first else theirs).format(at) for at in range(20)]
    references = with_ids([theirs.format(at) for at in range(20)], reference=said)
    with pytest.raises(ScorecardError, match=f"{20 - first} ids differ") as refusal:
        add(workspace, with_ids(ids, hypothesis=heard(said)), reference=references)
    assert refusal.value.remedy.startswith(remedy)
    named = re.findall(r"""["'](.+?)["']""", refusal.value.remedy)
    if remedy == "Add":
        ids[first:] = [name + named[0] for name in ids[first:]]
    else:
        ids = [name.replace(named[0], "".join(named[1:])) for name in ids]
    (paired,) = read_runs([with_ids(ids, hypothesis=heard(said))], [references], [], ReadOptions())
    assert paired.source.frame["hypothesis"].to_list() == heard(said)


@pytest.mark.parametrize(("ours", "theirs"), [("u{}0", "u{}"), ("bob_{}", "ann_{}")])
def test_other_utterances_with_like_ids_are_missing_and_extra(ours, theirs):
    def side(pattern, role, seed):
        ids = ["both", *map(pattern.format, range(1, 6))]
        return [with_ids(ids, **{role: sentences(6, seed)})]

    (paired,) = read_runs(
        side(ours, "hypothesis", 1), side(theirs, "reference", 2), [], ReadOptions()
    )
    assert len(paired.extra) == 5


@pytest.mark.parametrize("count", [40, 3_000])
def test_a_column_that_is_pasted_one_row_off_is_noticed(workspace, count):
    said = sentences(count)
    shifted = heard(said[: count // 2] + said[count // 2 + 1 :] + said[:1])
    rows, file = (
        pl.DataFrame({"reference": said, "hypothesis": shifted}),
        workspace.folder / "a.csv",
    )
    rows.write_csv(file)
    line = count // 2 + 2
    with pytest.raises(ScorecardError, match=f"line {line} fits the reference of line {line + 1}"):
        add(workspace, file)
    rows.with_row_index("id").write_csv(file)
    with pytest.raises(ScorecardError, match=f"'{line - 2}' fits the reference of '{line - 1}'"):
        add(workspace, file)
    assert any("out of step" in note for note in add(workspace, file, as_paired=True).notes)


def test_ids_that_count_from_one_do_not_pair_with_ids_that_count_from_zero():
    said = sentences(40)
    run = pl.DataFrame({"hypothesis": heard(said)}).with_row_index("id", offset=1)
    references = pl.DataFrame({"reference": said}).with_row_index("id")
    with pytest.raises(ScorecardError, match=r"out of step: the transcript for '1' fits .* '0'"):
        read_runs([run], [references], [], ReadOptions())


MISORDERINGS = {
    "moved": lambda texts: texts[1:] + texts[:1],
    "sorted": sorted,
    "gathered from two workers": lambda texts: texts[::2] + texts[1::2],
}


@pytest.mark.parametrize("count", [40, 2_000])
@pytest.mark.parametrize("misordered", MISORDERINGS.values(), ids=MISORDERINGS)
def test_lists_and_frames_that_are_out_of_step_are_refused(workspace, count, misordered):
    said = sentences(count)
    right, wrong = heard(said), misordered(heard(said))
    table = {"reference": said, "hypothesis": wrong}
    for call, name in (
        (lambda: score(said, wrong), "The hypotheses"),
        (lambda: compare(said, right, wrong), "'candidate'"),
        (lambda: rank(said, {"step 1": right, "step 2": wrong}), "'step 2'"),
        (lambda: workspace.score(pl.DataFrame(table)), "the rows"),
    ):
        with pytest.raises(ScorecardError, match=f"{name} are out of step") as refusal:
            call()
        row, home = map(int, re.findall(r"(?:row|line) (\d+)", refusal.value.cause)[:2])
        assert row != home and wrong[row - 1] == right[home - 1]
    assert score(said, right).wer == 0.1
    with pytest.raises(ScorecardError, match="--as-paired"):
        workspace.score(table | {"id": range(count)})
    as_paired = workspace.score(table, as_paired=True)
    assert as_paired.wer > 0.9 and any("out of step" in note for note in as_paired.notes)


@pytest.mark.parametrize("seed", range(10))
def test_a_list_is_not_refused_for_its_errors(seed):
    chance, said = random.Random(seed), sentences(120, seed)
    commands = chance.choices(sentences(4, seed), k=120)
    for references, hypotheses in (
        (said, sentences(120, seed + 100)),
        (said, [said[0]] * 120),
        (said, [heard([text], chance.randint(0, 10))[0] for text in said]),
        (commands, chance.sample(commands, 120)),
    ):
        expected = jiwer.wer(references, hypotheses)
        assert score(references, hypotheses, normalizer="none").wer == pytest.approx(expected)


@pytest.mark.parametrize(("count", "shuffled"), [(2_400, 200), (120_000, 120_000)])
def test_a_shuffle_is_seen_in_one_language_of_twelve_and_in_a_large_run(count, shuffled):
    said = sentences(count)
    mixed = said[:-shuffled] + random.Random(0).sample(said[-shuffled:], shuffled)
    with pytest.raises(ScorecardError, match="out of step"):
        score(said, heard(mixed))


@pytest.mark.slow
def test_every_command_refuses_moved_rows_with_ids_until_it_is_told(workspace):
    said, folder = sentences(40), workspace.folder
    add(workspace, with_ids(range(40), reference=said, hypothesis=heard(said)))
    settings(workspace, "[[gate.protect]]\nmax_rate = 0.2")
    with_ids(range(40), reference=said, hypothesis=said[1:] + said[:1]).write_csv(folder / "a.csv")
    for command, status in (
        ("score a.csv", 0),
        ("gate asr@2 --from a.csv --test-set calls", 1),
        ("agreement a.csv --test-set calls --transcriber B", 0),
        (" ".join(ingest_arguments("a.csv", "2")), 0),
    ):
        refused = scorecard(folder, *command.split())
        assert (refused.returncode, "add --as-paired" in refused.stderr) == (2, True)
        assert scorecard(folder, *command.split(), "--as-paired").returncode == status
    run = '[[test_sets.calls.runs]]\nfiles = "a.csv"\nsystem = "asr"\nversion = "3"\n'
    (file := folder / "all.toml").write_text(run)
    with pytest.raises(ScorecardError, match="out of step"):
        workspace.apply(file)
    file.write_text(run + "as_paired = true")
    workspace.apply(file)
    assert one(workspace, "from run_scores where version = '3'")["micro_wer"] > 0.9


def test_the_system_whose_rows_are_out_of_step_is_named(workspace):
    said = sentences(40)
    rows = with_ids(range(40), reference=said, atlas=said, boreal=said[1:] + said[:1])
    with pytest.raises(ScorecardError, match="for 'boreal', the rows are out of step"):
        add(workspace, rows, system=None, wide=["atlas", "boreal"])
