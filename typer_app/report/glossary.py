"""The terms that pages explain in place, and that the guide lists in this order."""

from typing import NamedTuple

from typer_app.messages import Text, message


class Definition(NamedTuple):
    name: Text
    text: Text


GLOSSARY = {
    "wer": Definition(
        message("Word error rate (WER)"),
        message(
            "The words that the system got wrong, dropped or added, for every 100 words that were"
            " said. Lower is better. Added words count, so it can pass 100%."
        ),
    ),
    "cer": Definition(
        message("Character error rate (CER)"),
        message(
            "The same count on letters. It is the main figure where word boundaries are unstable,"
            " as in Chinese, Japanese, Thai and N'Ko. It is not a phoneme error rate."
        ),
    ),
    "per": Definition(
        message("Phoneme error rate (PER)"),
        message(
            "The same count on sounds, which a map reads from the letters. It decides between "
            "systems that write different scripts, and leaves out tones and spaces."
        ),
    ),
    "mer": Definition(
        message("Mixed error rate (MER)"),
        message(
            "The same count on a mix of units: each Chinese character is one, and so is each "
            "whole word of another script."
        ),
    ),
    "written": Definition(
        message("As written"),
        message(
            "The error rate before anything is forgiven. It also counts a hesitation that was left "
            "out, or a word that was heard right but spelled in another way."
        ),
    ),
    "interval": Definition(
        message("95% interval"),
        message(
            "Where the rate would probably fall with other speakers of the same kind. It is wide "
            "when speakers are few or very different from each other."
        ),
    ),
    "micro": Definition(
        message("Overall rate (pooled, or micro)"),
        message(
            "All errors over all words. Large languages weigh most, so it describes today's mix "
            "of speakers and can hide a small language."
        ),
    ),
    "macro": Definition(
        message("Language average (macro)"),
        message(
            "The plain mean of the languages' rates. Every language counts once, however small."
        ),
    ),
    "gate": Definition(
        message("Release gate"),
        message(
            "Limits set beforehand on the languages and groups that must not suffer. A limit "
            "passes when the whole interval is inside it, fails when the figure itself is "
            "outside, and is otherwise undecided."
        ),
    ),
    "noise": Definition(
        message("Within noise"),
        message("The sample cannot tell the two apart. That is no proof that they are equal."),
    ),
    "floor": Definition(
        message("Human floor"),
        message(
            "How much two people disagree when each transcribes the same audio. A gap smaller "
            "than this says little about which system is better."
        ),
    ),
    "points": Definition(
        message("Points"),
        message("The plain difference between two percentages: from 12% to 15% is 3 points."),
    ),
    "elements": Definition(
        message("Decisive elements"),
        message(
            "Words that trigger an action: names, numbers, quantities and places. An error rate "
            "weighs them like any other word, so they are counted apart."
        ),
    ),
    "reference": Definition(
        message("Reference"),
        message("The transcript that is taken as correct. The system's text is compared with it."),
    ),
    "utterance": Definition(
        message("Utterance"),
        message("One piece of audio with its transcript: a sentence, a turn or a whole call."),
    ),
    "mode": Definition(
        message("Forced or detected language"),
        message(
            "Forced: the system was told which language it was hearing. Detected: it had to find "
            "out by itself, which is harder."
        ),
    ),
    "normalizer": Definition(
        message("Normalizer (scoring rules)"),
        message(
            "The rules for which differences in writing, such as capitals and punctuation, are "
            "not errors. Rates under different normalizers cannot be compared."
        ),
    ),
    "signature": Definition(
        message("Signature"),
        message(
            "A short code for the exact scoring rules. Only results with the same one are compared."
        ),
    ),
    "spot": Definition(
        message("Spot check"),
        message(
            "A quick listen to a few calls, to see whether their names and numbers arrived. It is"
            " not an error rate and compares to nothing."
        ),
    ),
}
