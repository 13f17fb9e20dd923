"""What each cause of an error is called and what it means, by its name in the views."""

from typer_app.messages import message

CAUSE_LABELS = {
    "no_output": message("empty transcripts"),
    "loop": message("loops"),
    "added_passage": message("added passages"),
    "dropped_passage": message("dropped passages"),
    "wrong_script": message("words in another script"),
    "number_format": message("numbers written another way"),
    "word_boundary": message("split or fused words"),
    "spelling_variant": message("spelling variants"),
    "filler": message("fillers"),
    "near_miss": message("near misses"),
    "repeated_word": message("repeated words"),
    "short_word": message("short words dropped or added"),
    "short_word_swap": message("short words mixed up"),
    "contraction": message("contractions"),
    "other": message("other errors"),
}
CAUSE_MEANINGS = {
    "no_output": message("The system wrote nothing for the utterance."),
    "loop": message("The system wrote the same words over and over."),
    "added_passage": message("The system wrote a passage that is not in the reference."),
    "dropped_passage": message("A passage of the reference has nothing opposite it."),
    "wrong_script": message("The system used another writing system than the reference."),
    "number_format": message("The same value, such as 25 and twenty-five."),
    "word_boundary": message("The same letters, with the spaces elsewhere."),
    "spelling_variant": message(
        "An accepted spelling, such as Traditional for Simplified Chinese."
    ),
    "filler": message("A hesitation such as “uh” was added, dropped or spelled another way."),
    "near_miss": message("A word that is a letter or two from the right one."),
    "repeated_word": message("One side says a word or phrase again, and the other does not."),
    "short_word": message(
        "Words of up to four letters, such as “the” or “not”, were dropped or added."
    ),
    "short_word_swap": message("One short word for another, such as “a” for “the”."),
    "contraction": message("A form such as “it’s” for “it is” or “it”, or the reverse."),
    "other": message("A different word, or a few words added or dropped."),
}
