"""Sounds of hesitation, as transcribers and systems write them."""

from functools import cache

_EVERYWHERE = "uh uhh uhm umm erm hm hmm hmmm mmm mhm ahh aah ehm"
# Kept apart because each is a word elsewhere: um in Portuguese, er in German.
_BY_LANGUAGE = {
    "ar ary arz apc aeb arq": "آه اه أه امم اممم إمم ااا آآ ممم",
    "de": "äh ähm öh öhm",
    "en und": "um er ah eh",
    "es it": "eh em ah",
    "fr": "euh heu hum bah",
    "id ms": "um ah aa aaa eh em emm er err",
    "ko": "어 음",
    "nl": "eh euh",
    "pt": "ah eh hã ahn hum",
    "ru uk": "э ээ эээ эм мм ммм",
    "th": "เอ่อ อืม",
    "tr": "ee eee ıı ııı",
    "vi": "ờ ừm",
    "zh yue": "嗯 呃",
}


@cache
def fillers(language: str) -> frozenset[str]:
    """Give the fillers of a language, or of all in a mix such as `ary+fr`."""
    subtags = {part.split("-")[0] for part in language.split("+")}
    local = [words for tags, words in _BY_LANGUAGE.items() if subtags & set(tags.split())]
    return frozenset(" ".join([_EVERYWHERE, *local]).split())
