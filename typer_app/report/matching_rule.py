"""Tell a reader when a decisive element counts as intact. `measures/elements` decides it."""

from typer_app.messages import message, sentences

MATCHING_RULE = sentences(
    message(
        "An element is intact when all its words are correct, in place and with nothing inserted "
        "between them, or when a listed variant stands there."
    ),
    message(
        "Numbers match by value: 4821, 48 21 and ٤٨٢١ are one number, as are 21 and twenty-one "
        "where the language's number words are known."
    ),
    message("12 is not 120, 3.5 is not 35, and a digit added beside a number spoils it."),
    message(
        "Where the normalizer allows it, signs and units match their words too, so 44% is 44 "
        "percent and $7.1 million is 7.1 million dollars."
    ),
    message("Anything else needs a listed variant."),
)
