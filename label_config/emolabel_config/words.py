"""Every fixed word of the labelling screens, and how a user replaces them."""

from collections.abc import Mapping
from dataclasses import dataclass, fields

from emolabel_config.errors import EmoLabelError
from emolabel_config.kinds import Kind

_QUESTIONS: dict[Kind, str] = {
    "one": "Which is the dominant emotion in this sentence?",
    "several": "Which emotions does this text express?",
    "intensities": "How strongly does this text express each emotion?",
    "ratings": "Where does this text lie on each scale?",
}
_REMINDERS: dict[Kind, str] = {
    "one": "Choose one emotion first.",
    "several": 'Tick an emotion or "{}" first.',
    "intensities": 'Rate every emotion, or tick "{}".',
    "ratings": "Rate every scale first.",
}


@dataclass(frozen=True)
class Words:
    """What a screen says besides its labels, levels and scales."""

    question: str = _QUESTIONS["one"]
    required: str = _REMINDERS["one"]
    """Shown on a try to submit without a whole answer."""
    other: str = "Other"
    other_hint: str = "Show the rest of the emotions."
    no_emotion: str = "No emotion"
    empty_text: str = "This text is empty."
    votes: str = "The annotators' votes. Your answer decides."
    guidelines: str = ""
    """Plain text in place of the standard instructions."""
    # The panel of a live study. `{}` stands for a number.
    score: str = "Score"
    rank: str = "Rank"
    out_of: str = "of {}"
    level: str = "Level {}"
    level_names: str = "Newcomer, Apprentice, Reader, Interpreter, Expert"
    last_answers: str = "Your last {} answers"
    steady: str = "steady"
    first_score: str = "Your first score is in"
    waiting: str = "Waiting for others' answers"
    no_score: str = "No score yet"
    updated: str = "Updated every {} answers"
    # The guests' page.
    agree: str = "I agree, and take part"
    instructions: str = "Instructions"
    start: str = "Start"
    next: str = "Next"
    undo: str = "Undo"
    skip: str = "Skip"
    close: str = "Close"
    practice: str = "Practice"
    practice_first: str = "First come {} texts for practice. After each you will see the answer that we expected."
    right: str = "That is the answer that we expected."
    near: str = "Close enough. We expected: {}"
    wrong: str = "We expected: {}"
    qualified: str = "The practice is over. From here on you will not be told the expected answer."
    fetching: str = "Getting the next text…"
    no_texts: str = "There are no texts for you just now."
    offline: str = "No connection. Keep this page open, and your answer will be sent."
    finished: str = "Thank you. You have finished, and your answers are saved."
    screened_out: str = "Thank you for trying. Too few practice answers were the expected ones, so your part ends here."
    away: str = "Welcome back. Your answers so far are saved."
    full: str = "This study has no free place just now."
    closed: str = "This study has ended."
    code: str = "Your completion code"
    code_elsewhere: str = (
        "Your code is shown in the browser that you worked in. If that is lost, ask the study's manager."
    )
    hand_in: str = "Complete the study"


WORD_NAMES = tuple(field.name for field in fields(Words))


def words_for(kind: Kind, own: Mapping[str, object]) -> Words:
    """The standard words of a kind of answer, with the user's in their place.

    Args:
        kind: The kind of answer.
        own: Text in any language, by one of `WORD_NAMES`.

    >>> words_for("several", {"no_emotion": "Calm"}).required
    'Tick an emotion or "Calm" first.'
    """
    given = {}
    for name, text in own.items():
        if name not in WORD_NAMES:
            raise EmoLabelError(f"The screen has no words named {name!r}. Use {', '.join(WORD_NAMES)}.")
        if not isinstance(text, str) or not text.strip():
            raise EmoLabelError(f"The words for {name} must be some text, not {text!r}.")
        given[name] = text.strip() if name == "guidelines" else " ".join(text.split())
    reminder = _REMINDERS[kind].format(given.get("no_emotion", Words.no_emotion))
    return Words(**{"question": _QUESTIONS[kind], "required": reminder} | given)
