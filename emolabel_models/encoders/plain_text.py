"""Social-media text, rewritten in the words that an encoder's vocabulary has."""

import html
import re
import unicodedata

_MARKS = ("&", "@", "#", "://", "www.")
_LINK = re.compile(r"\b(?:https?://|www\.)\S+")
_MENTION = re.compile(r"(?<!\w)@\w+")
_HASHTAG = re.compile(r"(?<!\w)#(\w+)")
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])|_")
_SKIN_TONE = re.compile("[\U0001f3fb-\U0001f3ff\ufe0f]")
_EMOJI_RUN = re.compile("([\u2600-\u27bf\u2b50\U0001f300-\U0001faff])\\1*")
# Unicode's names for these describe the drawing and would mislead.
_EMOJI_MEANINGS = {
    "😂": "laughing",
    "🤣": "laughing",
    "❤": "love",
    "♥": "love",
    "😤": "fuming",
    "😡": "furious",
    "🙏": "praying",
    "☺": "smiling",
    "☹": "frowning",
}


def plain_text(text: str) -> str:
    """Spell out emoji and hashtags, and drop links and user names.

    Args:
        text: As its writer typed it.

    >>> plain_text("@sam we lost 😢😢 #WorstDayEver https://example.com/1")
    'we lost (crying face) Worst Day Ever'
    """
    if text.isascii() and not any(map(text.__contains__, _MARKS)):
        return " ".join(text.split())
    plain = _MENTION.sub(" ", _LINK.sub(" ", html.unescape(text)))
    plain = _HASHTAG.sub(lambda tag: _WORD_START.sub(" ", tag[1]), plain)
    plain = _EMOJI_RUN.sub(_spell_out, _SKIN_TONE.sub("", plain))
    return " ".join(plain.split())


def _spell_out(emoji: re.Match[str]) -> str:
    return f" ({_EMOJI_MEANINGS.get(emoji[1]) or unicodedata.name(emoji[1], '').lower()}) "
