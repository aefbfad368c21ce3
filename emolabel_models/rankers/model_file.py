"""A trained ranker as bytes or as a folder. It holds JSON and plain arrays, so loading one runs no code."""

import hashlib
import io
import json
import zipfile
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from emolabel_config.emotions import known_emotion
from emolabel_config.errors import EmoLabelError
from emolabel_config.schemes import Label, Scheme
from emolabel_models.encoders.language import benefit_of_doubt
from emolabel_models.files import replacing
from emolabel_models.rankers.base import Ranker
from emolabel_models.rankers.catalogue import ranker_class
from emolabel_models.rankers.multilabel import MultilabelRanker, base_of, emotions_only

FORMAT_VERSION = 3
# One file, so that replacing a model is a single rename and readers never see half of one.
MODEL_FILE = "ranker.npz"
_MANIFEST = "manifest"
# Format 1 did not name its weights, since only these existed.
FIRST_BUNDLE = "minilm-1@5a10b0de2c92aab1"


def save_ranker(ranker: Ranker, folder: str | Path) -> None:
    """Write the ranker into the folder, replacing any model there and touching nothing else.

    Args:
        ranker: A fitted ranker, or one that needs no labels.
        folder: It is made if it is missing.
    """
    try:
        with replacing(Path(folder, MODEL_FILE)) as draft:
            draft.write_bytes(pack_ranker(ranker))
    except OSError as error:
        raise EmoLabelError(f"Cannot save the model in {folder} ({error.strerror}). Choose another folder.") from error


def load_ranker(folder: str | Path, scheme: Scheme | None = None) -> Ranker:
    """Read a saved ranker.

    Args:
        folder: What `save_ranker` or `emolabel train` wrote.
        scheme: The same labels in another wording, for the ranker to answer in.
    """
    path = Path(folder, MODEL_FILE)
    if not path.is_file():
        raise EmoLabelError(f"{folder} holds no saved model. Make one with emolabel train.")
    return unpack_ranker(path.read_bytes(), scheme, source=str(folder))


def pack_ranker(ranker: Ranker) -> bytes:
    """What `save_ranker` writes, for keeping elsewhere. The shipped weights are named in it, and not copied.

    Args:
        ranker: A fitted ranker, or one that needs no labels.
    """
    learned = ranker.ensure_fitted().learned()
    arrays: dict[str, Any] = {key: value for key, value in learned.items() if isinstance(value, np.ndarray)}
    options = base_of(ranker).get_params() | {"scheme": ranker.scheme}
    manifest = {
        "format_version": FORMAT_VERSION,
        "ranker": ranker.name,
        "scheme": asdict(options.pop("scheme")),
        "options": json.loads(json.dumps(options, default=str)),
        "learned": {key: value for key, value in learned.items() if key not in arrays},
    }
    arrays[_MANIFEST] = np.frombuffer(json.dumps(manifest).encode(), np.uint8)
    packed = io.BytesIO()
    np.savez(packed, allow_pickle=False, **arrays)
    return packed.getvalue()


def unpack_ranker(packed: bytes, scheme: Scheme | None = None, source: str = "The model") -> Ranker:
    """The ranker that `pack_ranker` packed, in this release or an earlier one.

    Args:
        packed: The bytes.
        scheme: The same labels in another wording, for the ranker to answer in.
        source: What an error calls the model.
    """
    try:
        with np.load(io.BytesIO(packed), allow_pickle=False) as archive:
            arrays = dict(archive)
        ranker = _rebuild(source, json.loads(arrays.pop(_MANIFEST).tobytes()), arrays)
    except EmoLabelError:
        raise
    except (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile) as error:
        raise EmoLabelError(
            f"{source} is damaged or was not written by emolabel train. Copy or train it again."
        ) from error
    if scheme is not None and isinstance(ranker, MultilabelRanker):  # It knows "no emotion" with or without a label.
        emotions = _reworded(source, emotions_only(ranker.scheme), emotions_only(scheme)).labels
        ranker.scheme = replace(scheme, labels=(*emotions, *(each for each in scheme.labels if each not in emotions)))
    elif scheme is not None:
        ranker.scheme = _reworded(source, ranker.scheme, scheme)
    return ranker


def ranker_identity(ranker: Ranker) -> str:
    """A digest of the labels and of all that a ranker has learned, the shipped weights under it included.

    Options are left out: they count only through what they made it learn.

    Args:
        ranker: A fitted ranker, or one that needs no labels.
    """
    labels = [(label.name, label.polarity) for label in ranker.scheme.labels]
    content = json.dumps([ranker.name, labels, ranker.ensure_fitted().learned()], sort_keys=True, default=_digest)
    return hashlib.sha256(content.encode()).hexdigest()[:32]


def _digest(array: np.ndarray) -> str:
    return hashlib.sha256(np.ascontiguousarray(array)).hexdigest()


def _rebuild(source: str, manifest: dict[str, Any], arrays: dict[str, Any]) -> Ranker:
    if manifest["format_version"] > FORMAT_VERSION:
        raise EmoLabelError(
            f"{source} was saved by a newer EmoLabel (format {manifest['format_version']}, "
            f"and this one reads {FORMAT_VERSION}). Upgrade EmoLabel to use it."
        )
    labels = tuple(
        Label(**label | {"point": label["point"] and tuple(label["point"])}) for label in manifest["scheme"]["labels"]
    )
    scheme = Scheme(manifest["scheme"]["name"], labels)
    ranker = ranker_class(manifest["ranker"])(scheme, **manifest["options"])
    learned = manifest["learned"] | arrays
    if manifest["format_version"] == 1:
        learned |= _added_in_format_2(ranker.name, learned)
    if manifest["format_version"] < 3 and ranker.name == "default":
        learned |= _added_in_format_3(learned)
    vars(ranker).update({key: value for key, value in learned.items() if key.endswith("_")})
    if not ranker.is_fitted:
        raise KeyError("The learned attributes are missing.")
    return MultilabelRanker.around(ranker) if "answer_" in learned else ranker


def _added_in_format_2(name: str, learned: dict[str, Any]) -> dict[str, Any]:
    if name == "default":
        return {"bundle_": FIRST_BUNDLE, "fingerprint_": learned["fingerprint_"] if learned["encoder_"] else None}
    return {"bundle_": FIRST_BUNDLE} if name in ("pre-we", "pre-we-ultradense") and not learned["vocabulary_"] else {}


def _added_in_format_3(learned: dict[str, Any]) -> dict[str, Any]:
    """What keeps an older default ranker's scores and shortlists as they were."""
    return {
        "merit_bias_": np.zeros_like(learned["bias_"]),
        "uses_ngram_head_": True,
        "context_weight_": 0,
        "benefit_of_doubt_": benefit_of_doubt(0, 0),
        "multilingual_folder_": None,
        "lacked_multilingual_": False,
    }


def _reworded(source: str, saved: Scheme, wanted: Scheme) -> Scheme:
    """The wanted scheme's labels in the saved order, which the learned arrays follow."""
    by_emotion = {known_emotion(name): name for name in wanted.names if known_emotion(name)}
    names = [wanted.find(name) or by_emotion.get(known_emotion(name)) for name in saved.names]
    if len(names) != len(wanted.names) or set(names) != set(wanted.names):
        raise EmoLabelError(
            f"{source} was trained for the labels {', '.join(saved.names)}, "
            f"not {', '.join(wanted.names)}. Use its labels, or train a model for these."
        )
    by_name: dict[str | None, Label] = {label.name: label for label in wanted.labels}
    return replace(wanted, labels=tuple(by_name[name] for name in names))
