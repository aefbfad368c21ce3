"""How suggested labels are written into a prediction's `result`: as a shortlist, or pre-selected."""

from collections.abc import Mapping, Sequence
from typing import Any

from emolabel_config.config_reader import Control
from emolabel_config.results import choices_entry, rank_control

# An emotion beside the first is seldom more likely than not. From here, about as many are ticked as people tick.
_LIKELY = 0.3


def shortlist_entries(asked: Control, shortlist: Sequence[str], scores: Mapping[str, float]) -> list[dict[str, Any]]:
    """Fill the hidden controls that order one of our screens.

    Args:
        asked: A question with slots.
        shortlist: The labels to offer first.
        scores: Each label's score.
    """
    return [
        choices_entry(rank_control(place), asked.text_tag, [asked.stored_value(label)]) | {"score": scores[label]}
        for place, label in enumerate(shortlist, start=1)
    ]


def preselected_entries(asked: Control, scores: Mapping[str, float], turn: int, text: str) -> list[dict[str, Any]]:
    """Fill a team's own control with the best label, or where it takes several with each likely emotion.

    Args:
        asked: A question without slots.
        scores: Each label's score, best first.
        turn: The text's place among the task's texts.
        text: The text, which a region must span.
    """
    best = next(iter(scores))
    ticked = [best]
    if asked.kind == "several" and best != asked.scheme.neutral:
        ticked += [label for label in list(scores)[1:] if scores[label] >= _LIKELY and label != asked.scheme.neutral]
    stored = list(map(asked.stored_value, ticked))
    meta: dict[str, object] = {
        "ranking": [{"label": asked.stored_value(label), "score": score} for label, score in scores.items()]
    }
    if len(ticked) > 1:
        meta["ticked"] = stored
    paths = [list(asked.paths[asked.stored_values.index(value)]) for value in stored if asked.paths]
    entry: dict[str, Any] = {
        "from_name": asked.source.for_turn(asked.control, turn),
        "to_name": asked.source.for_turn(asked.text_tag, turn),
        "type": asked.tag,
        "value": {asked.tag: paths or stored},
        "score": scores[best],
        "meta": meta,
    }
    return _about_turn(asked, entry, turn, text) if asked.source.by_utterance else [entry]


def _about_turn(asked: Control, entry: dict[str, Any], turn: int, text: str) -> list[dict[str, Any]]:
    length = len(text.encode("utf-16-le", "replace")) // 2  # As JavaScript counts.
    span = {"start": str(turn), "end": str(turn), "startOffset": 0, "endOffset": length, "text": text}
    region = {"id": f"{asked.text_tag}-{turn}", "to_name": asked.text_tag}  # Entries with one id share a region.
    answer = entry | region | {"value": span | entry["value"]}
    if asked.region is None:
        return [answer]
    control, label = asked.region
    mark = {"from_name": control, "type": "paragraphlabels", "value": span | {"paragraphlabels": [label]}}
    return [region | mark, answer]
