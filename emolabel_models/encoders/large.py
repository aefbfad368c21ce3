"""Flan-T5, the public model behind the `large` ranker. It runs on PyTorch, on a GPU if there is one.

It is slow, so each text's vector is kept in the user's cache folder, under a digest of the text.
"""

import threading
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from emolabel_config.errors import EmoLabelError
from emolabel_models.encoders.cache import as_vectors, kept_vectors
from emolabel_models.encoders.encoder import Vectors, fetch
from emolabel_models.encoders.plain_text import plain_text

JUDGE = "google/flan-t5-base"
WIDTH = 768
_FILES = ["*.json", "spiece.model", "model.safetensors"]
_BATCH = 16

_turn = threading.Lock()


def answer_states(texts: Sequence[str], options: Sequence[str]) -> Vectors:
    """Flan-T5's state as it starts to say which emotion each writer feels. Times `answer_directions`, it gives logits.

    Args:
        texts: English texts.
        options: The emotions that it is asked to choose from.
    """
    question = f"Which emotion does the writer feel? OPTIONS: {', '.join(options)}"
    return _cached(JUDGE, [f"{plain_text(text)}\n{question}" for text in texts], _first_states)


def answer_directions(words: Sequence[str]) -> Vectors:
    """For each word, the output weights of the token that Flan-T5 would start it with.

    Args:
        words: Possible answers.
    """
    return _cached(f"{JUDGE} answers", words, _first_token_weights)


def _cached(kind: str, texts: Sequence[str], compute: Callable[[list[str]], Vectors]) -> Vectors:
    def in_turn(batch: list[str]) -> Vectors:
        with _turn:  # The tokenizer changes its own settings on each call.
            return compute(batch)

    return as_vectors(kept_vectors("large", kind, texts, in_turn, _BATCH), WIDTH)


def _first_states(prompts: list[str]) -> Vectors:
    tokenizer, model = _load()
    batch = tokenizer(prompts, padding=True, truncation=True, return_tensors="pt").to(model.device)
    states = model.decoder(
        input_ids=batch["input_ids"].new_full((len(prompts), 1), model.config.decoder_start_token_id),
        encoder_hidden_states=model.encoder(**batch).last_hidden_state,
        encoder_attention_mask=batch["attention_mask"],
        use_cache=False,
    ).last_hidden_state
    return np.asarray(states[:, 0].cpu().numpy())


def _first_token_weights(words: list[str]) -> Vectors:
    tokenizer, model = _load()
    space = tokenizer.convert_tokens_to_ids("▁")  # Rare words start with this alone.
    tokens = [next(each for each in ids if each != space) for ids in tokenizer(words)["input_ids"]]
    return np.asarray(model.lm_head.weight[tokens].cpu().numpy())


@cache
def _load() -> tuple[Any, Any]:
    try:
        import torch
        import transformers
    except ImportError as error:
        raise EmoLabelError(
            "The large ranker needs the encoders extra. Install it with: pip install sentence-transformers"
        ) from error
    try:
        folder = fetch(JUDGE, _FILES)
    except Exception as error:  # The hub and its HTTP client each raise their own kinds.
        raise EmoLabelError(
            f"The large ranker could not fetch {JUDGE} from Hugging Face ({str(error).partition('\n')[0]}). "
            "Check the connection, or use the default ranker."
        ) from error
    transformers.logging.set_verbosity_error()
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder, truncation_side="left")  # The question is last.
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder, use_safetensors=True)
    device = torch.accelerator.current_accelerator(check_available=True) or "cpu"
    return tokenizer, model.to(device).eval().requires_grad_(False)
