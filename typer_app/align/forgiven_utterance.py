"""One utterance's alignment, as one kind of forgiveness after another rewrites it."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from typer_app.align.levenshtein import operations
from typer_app.alignment import REF_ONLY_OPS, Alignment, Region
from typer_app.text.forgiving.letters import FreeLetters
from typer_app.text.forgiving.matcher import Matcher
from typer_app.text.forgiving.raw_text import RawText
from typer_app.text.forgiving.stretch import Kind, Match, Phrase, Stretch
from typer_app.text.leniency import windows
from typer_app.text.rules import Rules

_PLAIN_STEPS = re.compile("[CSDI]+")


class ForgivenStretch(NamedTuple):
    """An entry of the column `forgiven`, with the fields of `schema.FORGIVEN`."""

    ref_start: int
    ref_end: int
    kind: Kind
    errors: int
    char_errors: int
    reference: str
    hypothesis: str


class ForgivenUtterance:
    """An alignment with a record of what has been forgiven in it."""

    def __init__(self, as_written: Alignment, rules: Rules) -> None:
        self.stretches: list[ForgivenStretch] = []
        self._as_written = self._current = as_written
        self._rules = rules
        # For each token of the rewritten hypothesis, its place in the hypothesis as written
        # followed by the reference. A forgiven stretch's first token keeps what it stands for.
        self._sources = list(range(len(as_written.hyp)))
        self._stood_for: dict[int, list[str]] = {}
        self._windows_of = ""
        self._regions: list[Region] = []

    @property
    def ops(self) -> str:
        return self._current.ops

    def gains(self) -> bool:
        """Tell whether anything was forgiven. Nothing is, if that would leave more errors."""
        return bool(self.stretches) and self._current.errors <= self._as_written.errors

    def settled_stretches(self) -> list[ForgivenStretch]:
        """Give the stretches in order. One that paid off only with a later one shares its gain."""
        owed = -sum(stretch.errors for stretch in self.stretches if stretch.errors < 0)
        if not owed:
            return sorted(self.stretches)
        settled = []
        for stretch in reversed(self.stretches):
            saved = max(stretch.errors, 0)
            settled.append(stretch._replace(errors=max(saved - owed, 0)))
            owed = max(owed - saved, 0)
        return sorted(settled)

    def finish(self) -> None:
        """Make an optional word of each hesitation that was left out.

        The hypothesis must not gain it: it would have no speaker, no case and no punctuation.
        """
        size = len(self._as_written.hyp)
        left_out = {
            size + at
            for stretch in self.stretches
            if stretch.kind == "hesitation" and not stretch.hypothesis
            for at in range(stretch.ref_start, stretch.ref_end)
        }
        if not left_out:
            return
        ops, kept, sources = list(self.ops), [], iter(self._sources)
        for step, op in enumerate(ops):
            if op not in REF_ONLY_OPS:
                if (source := next(sources)) in left_out and op == "C":
                    ops[step] = "O"
                else:
                    kept.append(source)
        self._sources = kept
        self._current = Alignment(self._current.ref, self.hyp_tokens().split(), "".join(ops))

    def hyp_tokens(self) -> str:
        """Give the hypothesis, with the reference's form for all that is forgiven."""
        return " ".join(self.taken_from(self._as_written.ref, self._as_written.hyp))

    def taken_from(self, ref: Sequence[str], hyp: Sequence[str]) -> list[str]:
        """Rewrite anything that has an entry for each token, as the tokens were rewritten."""
        return list(map([*hyp, *ref].__getitem__, self._sources))

    def fold(self, letters: FreeLetters) -> None:
        """Align again with free letters folded. As written, hardly a word may have matched."""
        written = self._as_written
        ref, hyp = (tuple(map(letters.of_token, side)) for side in (written.ref, written.hyp))
        ops = written.ops
        for region in reversed(list(written.regions(_PLAIN_STEPS))):
            new_ops = operations(ref[region.ref], hyp[region.hyp])
            if (saved := _errors(ops[region.steps]) - _errors(new_ops)) > 0:
                ops = ops[: region.steps.start] + new_ops + ops[region.steps.stop :]
                self._record_folds(region, new_ops, saved)
        self._current = Alignment(ref, hyp, ops)

    def _record_folds(self, region: Region, ops: str, saved: int) -> None:
        """Record the words that only folding made correct, and share out the errors saved."""
        written, i, j = self._as_written, region.ref.start, region.hyp.start
        matches = []
        for op in ops:
            if op == "C" and written.ref[i] != written.hyp[j]:
                matches.append(Match(i, i + 1, j, j + 1, "spelling"))
            i, j = i + (op != "I"), j + (op != "D")
        for number, match in enumerate(matches, start=1):
            errors = saved if number == len(matches) else min(saved, 1)
            self._replace(match, errors)
            saved -= errors

    def apply(self, matcher: Matcher, raw: RawText) -> None:
        """Forgive what one matcher finds among the errors that are left."""
        known = len(self.stretches)
        surplus = self._pair_anew(matcher)
        current = self._current
        ref, hyp, ops = tuple(current.ref), list(current.hyp), current.ops
        # From the end, so that a change moves nothing that is still to be changed.
        for window in reversed(self._windows()):
            stretch = Stretch(ref[window.ref], tuple(hyp[window.hyp]), raw)
            if matches := matcher.forgiven(stretch):
                rewritten = self._rewrite(window, stretch, matches, _errors(ops[window.steps]))
                hyp[window.hyp] = rewritten
                new_ops = operations(stretch.ref, rewritten)
                ops = ops[: window.steps.start] + new_ops + ops[window.steps.stop :]
        self._current = Alignment(ref, tuple(hyp), ops)
        # The errors that the new pairing added were never there as written.
        for at, entry in enumerate(self.stretches[known:] if surplus else (), known):
            share = min(surplus, max(entry.errors, 0))
            self.stretches[at] = entry._replace(errors=entry.errors - share)
            surplus -= share

    def _windows(self) -> list[Region]:
        """Find the regions to judge. Most matchers change nothing, so the next gets the same."""
        if self._windows_of != self.ops:
            self._windows_of, self._regions = self.ops, list(windows(self._current))
        return self._regions

    def _pair_anew(self, matcher: Matcher) -> int:
        """Set each word opposite the one that it may be, and count the errors that this adds.

        Where nearly every word is wrong as written, a dropped word shifts all that follow it.
        """
        before = self._current
        ref, hyp, ops = tuple(before.ref), tuple(before.hyp), before.ops
        if not (stand_ins := matcher.stand_ins(ref, hyp)):
            return 0
        for region in reversed(list(before.regions(_PLAIN_STEPS))):
            said, written = ref[region.ref], hyp[region.hyp]
            likely = operations(said, [stand_ins.get(token, token) for token in written])
            steps = Alignment(said, written, likely).steps()
            new_ops = "".join("S" if op == "C" and one != other else op for op, one, other in steps)
            if new_ops != likely:
                ops = ops[: region.steps.start] + new_ops + ops[region.steps.stop :]
        self._current = Alignment(ref, hyp, ops)
        return _errors(ops) - _errors(before.ops)

    def _rewrite(
        self, window: Region, stretch: Stretch, matches: list[Match], errors: int
    ) -> Phrase:
        """Put the reference's form in place of each match, and give the window's new tokens."""
        ref, hyp = stretch.ref, stretch.hyp
        i, j = window.ref.start, window.hyp.start
        for ref_start, ref_end, hyp_start, hyp_end, kind in reversed(matches):
            hyp = hyp[:hyp_start] + ref[ref_start:ref_end] + hyp[hyp_end:]
            left = Levenshtein.distance(ref, hyp)
            match = Match(i + ref_start, i + ref_end, j + hyp_start, j + hyp_end, kind)
            self._replace(match, errors - left)
            errors = left
        return hyp

    def _replace(self, match: Match, errors: int) -> None:
        ref_start, ref_end, hyp_start, hyp_end, kind = match
        written, stood_for = self._as_written, self._stood_for
        ref, size = written.ref[ref_start:ref_end], len(written.hyp)
        hyp: list[str] = []
        for source in self._sources[hyp_start:hyp_end]:
            hyp += [written.hyp[source]] if source < size else stood_for.pop(source, ())
        self._sources[hyp_start:hyp_end] = range(size + ref_start, size + ref_end)
        if ref:
            stood_for[size + ref_start] = hyp
        forms = " ".join(ref), " ".join(hyp)
        char_errors = _distance(*forms, self._rules)
        self.stretches.append(
            ForgivenStretch(ref_start, ref_end, kind, errors, char_errors, *forms)
        )


@lru_cache(maxsize=50_000)
def _distance(one: str, other: str, rules: Rules) -> int:
    return Levenshtein.distance(rules.characters(one.split()), rules.characters(other.split()))


def _errors(ops: str) -> int:
    return len(ops) - ops.count("C")
