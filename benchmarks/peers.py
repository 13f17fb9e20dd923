"""WER and CER by another library, after a light clean-up. Nothing is stored.

python benchmarks/peers.py jiwer|werx CORPUS.jsonl
"""

import json
import sys
from pathlib import Path


def cleaned(text: str) -> str:
    return text.lower().replace(",", "").replace(".", "")


def texts(path: str) -> tuple[list[str], list[str]]:
    references, hypotheses = [], []
    with Path(path).open(encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            references.append(cleaned(row["reference"]))
            hypotheses.append(cleaned(row["hypothesis"]))
    return references, hypotheses


def with_jiwer(references: list[str], hypotheses: list[str]) -> tuple[float, float]:
    import jiwer

    return jiwer.process_words(references, hypotheses).wer, jiwer.cer(references, hypotheses)


def with_werx(references: list[str], hypotheses: list[str]) -> tuple[float, float]:
    import werx
    from evaluatio.metrics.cer import character_error_rate

    rows = werx.analysis(references, hypotheses)
    wer = sum(row.ld for row in rows) / sum(row.n_ref for row in rows)
    return wer, character_error_rate(references, hypotheses)


if __name__ == "__main__":
    peer = {"jiwer": with_jiwer, "werx": with_werx}[sys.argv[1]]
    print(json.dumps(peer(*texts(sys.argv[2]))))
