"""The pages that guests see, and a preview of their labelling screen."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from flask import Response, render_template

from emolabel_backend.studies.leaderboard import Player, level_names
from emolabel_backend.studies.standings import ROUND
from emolabel_config import hotkeys, screens, wheel
from emolabel_config.emotions import label_key
from emolabel_config.question import Question

if TYPE_CHECKING:
    from emolabel_backend.studies.guests.visit import Visit

NOT_VALID = "This link is not valid. Ask the study's manager for yours."
# Mechanical Turk shows the page in a frame, and takes the finished assignment from a form.
CONTENT_POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; "
    "base-uri 'none'; form-action 'self' https://*.mturk.com; frame-ancestors 'self' https://*.mturk.com"
)


class PreviewText(NamedTuple):
    text: str
    context: str = ""
    shortlist: Sequence[str] = ()


def notice_page(title: str, **parts: object) -> str:
    return render_template("guests/notice.html", title=title, **parts)


def step_page(visit: Visit, step: str) -> str:
    """The page for any step but answering."""
    door, guest = visit.door, visit.guest
    settings, words = door.study.settings, door.question.words
    if step == "qualified" or (step == "away" and guest.step != "instructions"):
        return notice_page(settings.name, message=words.away if step == "away" else words.qualified, button=words.start)
    if not guest.has_ended:
        count = len(door.qualifying(guest))
        return notice_page(
            settings.name,
            guidelines=door.question.guidelines(own_words=settings.instructions, on_page=True),
            message=count and words.practice_first.replace("{}", str(count)),
            button=words.start,
        )
    thanks, code = words.finished if step == "finished" else words.screened_out, visit.code
    ending: dict[str, object] = {"message": thanks if code else f"{thanks}\n\n{words.code_elsewhere}", "code": code}
    if code and guest.submit_to:
        fields = {"assignmentId": guest.submission, "code": code}
        ending |= {"button": words.hand_in, "action": f"{guest.submit_to}/mturk/externalSubmit", "fields": fields}
    elif code:
        ending["redirect"] = door.guests.way_back(code, guest.source == "prolific", step == "finished")
    return notice_page(settings.name, words=words, **ending)


def standing_line(visit: Visit, players: Sequence[Player]) -> str:
    """Their own score, rank and level. It names nobody else."""
    words, guest = visit.door.question.words, visit.guest
    me = next((player for player in players if player.annotator == guest.name), None)
    parts = [guest.name] if guest.source == "volunteer" else []
    if me and me.points is not None:
        ranked = sum(player.rank is not None for player in players)
        parts += [
            f"{words.score} {me.points}",
            f"{words.rank} {me.rank or '–'} {words.out_of.replace('{}', str(ranked))}",
            f"{words.level.replace('{}', str(me.level))} {level_names(words)[me.level - 1]}",
        ]
    elif visit.is_owner:
        parts += [words.no_score, words.updated.replace("{}", str(ROUND))]
    return " · ".join(parts)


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
