"""The labelling screen that guests see, and a preview of it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from flask import Response, render_template

from emolabel_config import hotkeys, screens, wheel
from emolabel_config.emotions import label_key
from emolabel_config.question import Question

# Mechanical Turk shows the page in a frame, and takes the finished assignment from a form.
CONTENT_POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; "
    "base-uri 'none'; form-action 'self' https://*.mturk.com; frame-ancestors 'self' https://*.mturk.com"
)


class PreviewText(NamedTuple):
    text: str
    context: str = ""
    shortlist: Sequence[str] = ()


def screen_page(
    question: Question, title: str, instructions: str, state: Mapping[str, object], address: str | None
) -> str:
    """The screen, which starts from `state` and sends its answers to `address`."""
    arranged = screens.arrange(question)
    on_wheel = [label_key(label.name) for label in arranged.options] if arranged.layout == "wheel" else []
    return render_template(
        "guests/screen.html",
        title=title,
        question=question,
        words=question.words,
        guidelines=question.guidelines(own_words=instructions, on_page=True),
        segments=list(map(wheel.segment, on_wheel)),
        petals=list(map(wheel.petals_of, on_wheel)),
        no_key=hotkeys.NO_KEY,
        other_key=hotkeys.OTHER_KEY,
        state=state,
        address=address,
        **arranged._asdict(),
    )


def preview_page(question: Question, texts: Sequence[PreviewText], instructions: str = "") -> Response:
    """A screen that goes round some texts, and sends nothing.

    Args:
        question: What is asked.
        texts: At least one.
        instructions: The manager's own.
    """
    tasks = [text._asdict() | {"item": str(place)} for place, text in enumerate(texts)]
    state = {"step": "work", "tasks": tasks, "done": 0, "total": len(tasks)}
    page = screen_page(question, "Preview", instructions, state, None)
    return Response(page, headers={"Content-Security-Policy": CONTENT_POLICY})
