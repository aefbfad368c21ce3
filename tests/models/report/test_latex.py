"""What the page offers for a paper goes through a real pdflatex."""

import html
import re
import subprocess

import numpy as np
import pytest
from pypdf import PdfReader

from benchmarks.crowds import Crowd, Panel
from emolabel_config.schemes import get_scheme
from emolabel_models import render_report
from emolabel_models.report.latex import as_latex, with_commands

HOSTILE = [
    *("100% sure", "R&D_#1", r"\input{missing}", "$x^2~$", "}{", "[1]", "*star", '<"a">', "`b`--c", "^^M", "a\x07b"),
    *("喜悦", "未知的词", "😀", "гнев", "Zoë Ångström", "Đặng", "x" * 200, "a label of many words " * 6),
]


def compiled(pdflatex, folder, body, options=""):
    """The text of each page. Nothing may stick out of one, sideways or downwards."""
    preamble = rf"\documentclass[{options}]{{article}}\usepackage{{booktabs}}"
    (folder / "paper.tex").write_text(f"{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}", encoding="utf-8")
    command = [pdflatex, "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "paper.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-1500:]
    assert not re.search(r"Overfull|Float too large", done.stdout), done.stdout[-1500:]
    return " ".join(" ".join(page.extract_text().split()) for page in PdfReader(folder / "paper.pdf").pages)


def named(names):
    votes = Crowd(items=150, annotators=len(HOSTILE), labels=len(names), accuracy=(0.1, 0.9)).sample(0).votes
    random = np.random.default_rng(0)
    return votes.assign(
        label=votes["label"].str[6:].astype(int).map(names.__getitem__),
        annotator=votes["annotator"].str[6:].astype(int).map(HOSTILE.__getitem__),
        setup=random.choice(["no-pre", "50%_top", "模型"], len(votes)),
        suggested=names[0],
        lead_time=random.lognormal(1.5, 0.4, len(votes)),
    )


TABLES = {
    "hostile": lambda: named(HOSTILE),
    "wheel": lambda: named(get_scheme("plutchik-wheel").names),
    "sixty labels": lambda: named([f"a rather long label {number}" for number in range(60)]),
    "intensities": lambda: Panel(items=60).sample(0)[0],
}


@pytest.mark.parametrize("name", TABLES)
def test_the_methods_and_the_table_compile_and_fit(name, pdflatex, tmp_path):
    *_, methods, table = map(html.unescape, re.findall(r'(?s)class="paste">(.*?)</p', render_report(TABLES[name]())))
    # Whether a paragraph's lines break well depends on the paper's own style.
    text = compiled(pdflatex, tmp_path, f"{{\\raggedright {methods}\\par}}\n\n{table}")
    assert "made with EmoLabel" in text and "Overall" in text
    if name == "hostile":
        assert all(part in text for part in ("100% sure", "joy", "[U+672A]", "input{missing}"))
    assert ("labels are shown" in text) == (name == "sixty labels")


def test_the_plain_paragraph_compiles_too_where_the_labels_are_plain(pdflatex, tmp_path):
    table = named(["joy", "fear"]).replace({"setup": {"50%_top": "default", "模型": "default"}})
    methods = html.unescape(re.search(r'class="paste">(.*?)</p', render_report(table))[1])
    assert "made with EmoLabel" in compiled(pdflatex, tmp_path, rf"\raggedright {methods}")


def test_every_character_of_european_alphabets_compiles(pdflatex, tmp_path):
    characters = " ".join(map(chr, [*range(0x500), *range(0x2000, 0x2070)]))
    assert "A B C" in compiled(pdflatex, tmp_path, with_commands(rf"\raggedright {as_latex(characters)}"))
