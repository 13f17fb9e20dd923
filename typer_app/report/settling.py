"""What it would take to settle a question, in words."""

from typer_app.messages import Text, message, plural
from typer_app.report.unit_names import UNIT_PLURALS
from typer_app.verdicts.compare import Comparison
from typer_app.verdicts.settling import what_would_settle


def on_settling(comparison: Comparison) -> Text | None:
    """Say how many more speakers would settle a comparison that ends within noise."""
    if not (settling := what_would_settle(comparison)):
        return None
    more = more_units(settling.more_speakers or 0, settling.unit)
    match settling.code:
        case "more":
            return message("Roughly {more} would settle it if the figure holds.", more=more)
        case "more_below_floor":
            return message(
                "Roughly {more} would tell it from noise, but it would stay within the human "
                "floor.",
                more=more,
            )
        case "no_interval":
            return message("An interval needs at least {more}.", more=more)
        case "no_labels":
            return message("Label the speakers, or add utterances from more people.")
        case "too_small":
            return message(
                "A much larger sample might not settle it either: the gap is small, given how "
                "much the {units} differ.",
                units=UNIT_PLURALS[settling.unit],
            )


def more_units(count: int, unit: str) -> Text:
    """Count what the sample would have to gain, in the unit that its intervals go by."""
    match unit:
        case "recording":
            return plural("{count} more recording", "{count} more recordings", count)
        case "group":
            return plural("{count} more group", "{count} more groups", count)
        case "block":
            return plural("{count} more block", "{count} more blocks", count)
        case "utterance":
            return plural("{count} more utterance", "{count} more utterances", count)
    return plural("{count} more speaker", "{count} more speakers", count)
