"""The screens' keys. They belong to labels, not to places on a shortlist, so that hands can learn them."""

from collections.abc import Sequence
from string import ascii_lowercase

from emolabel_config import wheel
from emolabel_config.emotions import label_key
from emolabel_config.kinds import Level

OTHER_KEY = "0"
"""Opens "Other". Intensities have no "Other", and there it says "No emotion"."""
NO_KEY = "ctrl+alt+shift+f12"
"""Without a key of its own, a choice would be dealt a digit."""

# Label Studio itself listens for u and m.
_LETTERS = [letter for letter in ascii_lowercase if letter not in "um"]
KEYS = (*_LETTERS, *"123456789", *(f"shift+{letter}" for letter in ascii_lowercase))
_KEYBOARD = [[shift + key for key in row] for shift in ("", "shift+") for row in ("qwertyuiop", "asdfghjkl", "zxcvbnm")]


def label_hotkeys(labels: Sequence[str]) -> list[str]:
    """Give each label a key: its initial, or else another of its letters, or else any that is left.

    Basic emotions choose first.

    Args:
        labels: No more labels than there are `KEYS`.

    >>> label_hotkeys(["serenity", "sadness", "surprise"])
    ['e', 's', 'r']
    """
    free = dict.fromkeys(KEYS)
    letters = [[letter for letter in label.lower() if letter in ascii_lowercase] for label in labels]
    keys: dict[int, str] = {}
    basic = [place for place, label in enumerate(labels) if label_key(label) in (*wheel.PETALS, wheel.NEUTRAL)]
    for places in (basic, range(len(labels))):
        for wishes in ([own[:1] for own in letters], letters, [list(KEYS)] * len(labels)):
            for place in places:
                if place not in keys and (key := next((key for key in wishes[place] if key in free), None)):
                    keys[place] = key
                    del free[key]
    return [keys[place] for place in range(len(labels))]


def row_hotkeys(rows: Sequence[Sequence[Level]], digits: bool) -> list[list[str]]:
    """Give each row of levels keys that are neighbours on the keyboard, or else any that are left, or else `NO_KEY`.

    Args:
        rows: The levels of each emotion or scale.
        digits: Let the first row have its own numbers as keys, if they are single digits.

    >>> row_hotkeys([[Level(1), Level(2)]] * 3, digits=True)
    [['1', '2'], ['q', 'w'], ['a', 's']]
    """
    free = [key for row in _KEYBOARD for key in row]
    dealt: list[list[str]] = []
    for levels in rows:
        size, numbers = len(levels), [str(level.value) for level in levels]
        if digits and not dealt and all(len(number) == 1 for number in numbers):
            dealt.append(numbers)
            continue
        runs = (row[start : start + size] for start in range(len(_KEYBOARD[0])) for row in _KEYBOARD)
        keys = next((run for run in runs if len(run) == size and set(run) <= set(free)), free[:size])
        dealt.append(keys if len(keys) == size else [NO_KEY] * size)
        free = [key for key in free if key not in dealt[-1]]
    return dealt
