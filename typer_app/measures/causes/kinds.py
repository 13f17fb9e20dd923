"""The causes. The store holds their numbers, which the macro _cause turns back into names."""

from enum import IntEnum


class Cause(IntEnum):
    no_output = 1
    loop = 2
    added_passage = 3
    dropped_passage = 4
    wrong_script = 5
    number_format = 6
    word_boundary = 7
    spelling_variant = 8
    filler = 9
    near_miss = 10
    other = 11


# What `lenient` would forgive.
OF_FORM = {Cause.number_format, Cause.word_boundary, Cause.spelling_variant}

CAUSE_LABELS = {
    "no_output": "empty transcripts",
    "loop": "loops",
    "added_passage": "added passages",
    "dropped_passage": "dropped passages",
    "wrong_script": "words in another script",
    "number_format": "numbers written another way",
    "word_boundary": "split or fused words",
    "spelling_variant": "spelling variants",
    "filler": "fillers",
    "near_miss": "near misses",
    "other": "other errors",
}
CAUSE_MEANINGS = {
    "no_output": "The system wrote nothing for the utterance.",
    "loop": "The system wrote the same words over and over.",
    "added_passage": "The system wrote a passage that is not in the reference.",
    "dropped_passage": "A passage of the reference has nothing opposite it.",
    "wrong_script": "The system used another writing system than the reference.",
    "number_format": "The same value, such as 25 and twenty-five.",
    "word_boundary": "The same letters, with the spaces elsewhere.",
    "spelling_variant": "An accepted spelling, such as Traditional for Simplified Chinese.",
    "filler": "A hesitation such as “uh” was added, dropped or spelled another way.",
    "near_miss": "A word that is a letter or two from the right one.",
    "other": "A different word, or a few words added or dropped.",
}
