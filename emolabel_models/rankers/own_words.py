"""What a person would read of a text: the visible part of HTML, less quoted mail."""

import re
from collections.abc import Mapping

# Past this many characters of the writer's own, nothing is read, so that one huge text cannot stall a batch.
MAX_CHARACTERS = 100_000
# Unicode keeps these for programs' own use, so they are in no text.
CONTEXT_MARK, COLUMN_MARK, _CELL_MARK = "\ufdd0", "\ufdd1", "\ufdd2"

_BLOCKS = "p,div,br,hr,li,tr,td,th,h1,h2,h3,h4,h5,h6,blockquote,pre,section,article,header,footer,dt,dd"
_INLINE = "html,head,body,style,script,span,a,b,i,u,em,strong,font,table,ul,ol,img"
# Only real tags count: "<3", "<sigh>" and "a<b and c>d" are text.
_HTML = re.compile(rf"</?(?:{f'{_BLOCKS},{_INLINE}'.replace(',', '|')})(?:\s*/?>|\s+[\w:-]+\s*=)", re.IGNORECASE)
_UNSEEN = 'head,style,script,template,noscript,[hidden],[style*="display:none" i],[style*="display: none" i]'
_QUOTED = "blockquote,.gmail_quote,.yahoo_quoted"

_QUOTED_LINE = re.compile(r"^[ \t]*>+(?:[ \t].*|[^\W_]{2}.*)?$", re.MULTILINE)
# "On 2 March, Sam wrote:", perhaps wrapped, which ends its line or stands before a quote.
_ATTRIBUTION = re.compile(
    r"(?:^|(?<=\s))(?:On|Am|Le|El|Em|Il|Op|在) ?(?=[^\n]{0,40}\d)(?:(?![.!?] On )[^\n]){0,150}?\n?[^\n]{0,80}?"
    r"(?:wrote|schrieb|a écrit|escribió|escreveu|ha scritto|schreef|写道)[^\n]{0,100}?[:：][ \t]*(?=$|>)",
    re.MULTILINE,
)
_WROTE = re.compile("wrote|schr|écrit|escr|scritto|写道")
# All below these is an earlier message or a signature.
_END = re.compile(
    r"^[ \t]*-{2,} ?(?:Original Message|Forwarded message|Ursprüngliche Nachricht|Message d'origine|Mensaje original)"
    r"|^(?:From|Von|De) ?: .*\n(?:Sent|Date|To|Gesendet|Envoyé|Enviado(?: el)?) ?: |^-- $",
    re.MULTILINE | re.IGNORECASE,
)


def with_context[Text](text: Text, context: object) -> Text | str:
    """A text and what went before it as one string, to give to a ranker in place of the text.

    Args:
        text: A blank or missing one comes back as it is.
        context: Such as the turn before in a dialogue. It is left out unless it is a string with something in it.
    """
    if isinstance(text, str) and isinstance(context, str) and text.strip() and context.strip():
        return f"{text.strip()}{CONTEXT_MARK}{context.strip()}"
    return text


def with_cells(text: str, cells: Mapping[str, str]) -> str:
    """A text and its cells of some columns as one string. Only a `column:NAME` ranker sees the cells.

    Args:
        text: Perhaps with its context. A blank one comes back as it is.
        cells: By the column's name.

    >>> text = with_cells("Oh no", {"llm": "fear"})
    >>> own_words(text), cell_of(text, "llm"), cell_of(text, "other")
    ('Oh no', 'fear', '')
    """
    if not text.strip():
        return text
    return text + "".join(f"{COLUMN_MARK}{name}{_CELL_MARK}{cell.strip()}" for name, cell in cells.items())


def cell_of(text: str, column: str) -> str:
    """What `with_cells` added to a `text` for this `column`, or a blank."""
    return text.partition(f"{COLUMN_MARK}{column}{_CELL_MARK}")[2].partition(COLUMN_MARK)[0]


def own_words(text: str, keep_context: bool = False) -> str:
    """The writer's own visible words. A text that is all quotation is kept whole.

    Args:
        text: Plain text, HTML or the body of a mail.
        keep_context: Whether what `with_context` added stays.

    >>> own_words("<style>p {margin: 0}</style><p>So <b>sad</b> &amp; tired</p>")
    'So sad & tired'
    >>> own_words("Not again!\\n\\nOn 2 March 2026, Support wrote:\\n> Have a wonderful day!")
    'Not again!'
    """
    text, mark, context = text.partition(COLUMN_MARK)[0].partition(CONTEXT_MARK)
    if mark and keep_context:
        return own_words(text) + mark + own_words(context)
    if "<" in text and _HTML.search(text):
        text = _visible(text)
    text = text[:MAX_CHARACTERS]
    return _unquoted(text.replace("\r\n", "\n")) or text if "\n" in text or ">" in text else text


def _visible(html: str) -> str:
    from selectolax.lexbor import LexborHTMLParser

    # The parser's time grows with the square of the depth, and no real page has this many tags.
    page = LexborHTMLParser("<".join(html.split("<", 20_000)[:20_000]))
    for node in reversed(page.css(_UNSEEN)):
        node.decompose()
    # A private-use character marks where a block ends, as the source's own line breaks are mere spaces.
    for node in page.css(_BLOCKS):
        node.insert_before("\ue000")
        node.insert_after("\ue000")

    def lines() -> str:
        blocks = (page.body.text() if page.body else "").split("\ue000")
        return "\n".join(" ".join(block.split()) for block in blocks if block.strip())

    whole = lines()
    for node in reversed(page.css(_QUOTED)):
        node.decompose()
    return lines() or whole


def _unquoted(text: str) -> str:
    if end := _END.search(text):
        text = text[: end.start()]
    if _WROTE.search(text) and (attribution := _ATTRIBUTION.search(text)):
        below = text[attribution.end() :]
        # A reply can stand below a quote only if the quote's lines are marked.
        text = text[: attribution.start()] + ("\n" + below if below.lstrip().startswith(">") else "")
    return _QUOTED_LINE.sub("", text).strip()
