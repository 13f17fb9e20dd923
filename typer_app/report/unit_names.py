"""The names of what intervals go by, for each `interval_unit` of the views."""

from typer_app.messages import message

UNIT_PLURALS = {
    "speaker": message("speakers"),
    "recording": message("recordings"),
    "group": message("groups"),
    "block": message("blocks"),
    "utterance": message("utterances"),
}
