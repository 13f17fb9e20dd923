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
    repeated_word = 12
    contraction = 13
    short_word = 14
    short_word_swap = 15


# What `lenient` would forgive.
OF_FORM = {Cause.number_format, Cause.word_boundary, Cause.spelling_variant}
