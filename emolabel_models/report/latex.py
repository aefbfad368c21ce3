"""Text and a table of agreement as LaTeX that pdflatex compiles, whatever the labels are called."""

import re
import unicodedata

from emolabel_config.emotions import known_emotion
from emolabel_models.agreement.graded import INTERVAL, ORDINAL, SPLIT_HALF
from emolabel_models.agreement.summary import TITLES, Coefficients
from emolabel_models.effects.findings import setup_name
from emolabel_models.phrases import counted
from emolabel_models.report.analyses import Analyses
from emolabel_models.report.publication import further_coefficients, team_of

UNICODE_OR = r"\providecommand{\unicodeor}[2]{\ifdefined\Umathcode#1\else#2\fi}"
"""Gives XeLaTeX and LuaLaTeX a name itself, and pdflatex a stand-in."""

_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", '"': r"\texttt{\char34}"}
    | {"|": r"\textbar{}", "<": r"\textless{}", ">": r"\textgreater{}", "`": r"\textasciigrave{}"}
)
# What pdflatex can set with no package: Western and Central European letters, but for these, and usual punctuation.
_NOT_SET_UP = "ÐðÞþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲųſ"
_FOREIGN = re.compile(rf"((?:[^ -~¡¿À-ſȘ-ț–—‘’“”…]|[{_NOT_SET_UP}])+)")
_WORD = re.compile(r"([^\s,;:()]+)")
_NOMINAL_COLUMNS = {"fleiss_kappa": r"$\kappa$", "gwet_ac1": "AC1", "raw_agreement": "Raw"}
# A page holds this many lines, and a line of the first column so many letters.
_MOST_LINES, _LETTERS_A_LINE, _MOST_SETUPS, _LONGEST_NAME = 42, 15, 6, 75


def as_latex(text: str, room: int = 40) -> str:
    r"""The `text`, to be typeset as it reads. A word of more letters than there is `room` for may break anywhere.

    >>> print(as_latex("50% of R&D_x"), as_latex("喜悦"), sep="\n")
    50\% of R\&D\_x
    \unicodeor{喜悦}{joy}
    """
    return _WORD.sub(lambda word: _word(word[0], room), " ".join(unicodedata.normalize("NFC", text).split()))


def with_commands(latex: str) -> str:
    """The `latex`, after the definition that it needs, if it needs one."""
    return f"{UNICODE_OR}\n{latex}" if r"\unicodeor" in latex else latex


def _word(word: str, room: int) -> str:
    if not _FOREIGN.search(word):
        return _escaped(word, room)
    visible = "".join(filter(str.isprintable, word))
    return rf"\unicodeor{{{_escaped(visible, room)}}}{{{_escaped(_stand_in(word), room)}}}"


def _stand_in(word: str) -> str:
    """The English for an emotion, or else letters without their accents, or else code points."""
    if emotion := known_emotion(word):
        return emotion + "." * word.endswith(".")
    bare = "".join(each for each in unicodedata.normalize("NFKD", word) if not unicodedata.combining(each))
    return _FOREIGN.sub(lambda run: "".join(f"[U+{ord(each):04X}]" for each in run[0]), bare)


def _escaped(word: str, room: int) -> str:
    if re.fullmatch(r"\[?-[\d.]+\]?\.?", word):  # A minus is no hyphen.
        return word.replace("-", "$-$")
    pieces = re.findall(r".{1,4}", word) if len(word) > room else [word]
    return r"\allowbreak{}".join(piece.translate(_ESCAPES).replace("--", "-{}-") for piece in pieces)


def latex_table(analyses: Analyses) -> str:
    """The agreement in `analyses`, on one page and in the width of the text. It needs the booktabs package."""
    agreement, votes, key = analyses.agreement, analyses.votes, analyses.agreement.headline_key
    others = _NOMINAL_COLUMNS
    if votes.levels:
        others = {INTERVAL if key == ORDINAL else ORDINAL: "Interval" if key == ORDINAL else "Ordinal"}
        others[SPLIT_HALF] = "Split-half"

    def row(name: str, estimates: Coefficients) -> str:
        # On whether one label applies, alpha by MASI distance is nominal alpha.
        alpha = estimates.get(key, estimates["krippendorff_alpha"])
        interval = "" if alpha.low is None else f"[{_number(alpha.low)}, {_number(alpha.high)}]"
        cells = [f"{alpha.n:,}", _number(alpha.value), interval, *(_number(estimates[each].value) for each in others)]
        return " & ".join([rf"\raggedright {as_latex(_cut(name), _LETTERS_A_LINE)}", *cells]) + r" \\"

    setups = {setup_name(name): each for name, each in list(agreement.setups.items())[:_MOST_SETUPS]}
    setups = setups if len(setups) > 1 else {}
    room, fitting = _MOST_LINES - sum(map(_lines, setups)) - 2 * bool(setups), set()
    for name in agreement.by_emotion.sort_values("votes", ascending=False)["emotion"]:
        if (room := room - _lines(name)) >= 0:
            fitting.add(name)
    labels = {name: estimates for name, estimates in agreement.emotions.items() if name in fitting}
    lines = [r"\begin{table*}", r"\centering\footnotesize\setlength{\tabcolsep}{4pt}"]
    lines += [rf"\begin{{tabular}}{{p{{0.26\linewidth}}rrc{'r' * len(others)}}}", r"\toprule"]
    lines.append(rf" & Items & $\alpha$ & 95\% CI & {' & '.join(others.values())} \\")
    for heading, groups in {f"By {analyses.topic}": labels, "By setup": setups}.items():
        if groups:
            lines.append(rf"\midrule \multicolumn{{{len(others) + 4}}}{{l}}{{\emph{{{heading}}}}} \\")
            lines += [row(*group) for group in groups.items()]
    lines += [r"\midrule", row("Overall", {name: getattr(agreement, name) for name in TITLES}), r"\bottomrule"]

    caption = [f"Agreement among {team_of(agreement.votes)}{', on the random sample' * bool(agreement.chosen)}."]
    distance = {"one": "nominal", "several": "MASI", "intensities": "ordinal", "ratings": "interval"}[votes.kind]
    caption.append(rf"$\alpha$ is Krippendorff's, by {distance} distance.")
    caption += [r"$\kappa$ is Fleiss', and AC1 Gwet's."] * (not votes.levels)
    shown = {TITLES[each] for each in (key, *others)}
    further = further_coefficients(analyses).items()
    caption += [f"{title}: {_number(estimate.value)}." for title, estimate in further if title not in shown]
    for noun, kept, whole in ((analyses.topic, labels, agreement.emotions), ("setup", setups, agreement.setups)):
        if len(kept) < len(whole) > 1:
            caption.append(f"{len(kept)} of {counted(len(whole), noun)} are shown.")
    return with_commands("\n".join([*lines, r"\end{tabular}", rf"\caption{{{' '.join(caption)}}}", r"\end{table*}"]))


def _cut(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else f"{name[:_LONGEST_NAME]}…"


def _lines(name: str) -> int:
    """At most how many lines a `name` takes in the first column."""
    words = [_stand_in(word) if _FOREIGN.search(word) else word for word in _cut(name).split()]
    return -(-len(" ".join(words)) // _LETTERS_A_LINE)


def _number(value: float | None) -> str:
    return "--" if value is None else f"{value:z.3f}".replace("-", "$-$")
