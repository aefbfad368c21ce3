"""Fine-tuning MiniLM on the two corpora's labels and the two teachers at once."""

import random
from collections.abc import Collection, Sequence
from dataclasses import fields
from pathlib import Path

import numpy as np
import torch
from rich.progress import track
from transformers import AutoModel, AutoTokenizer, get_linear_schedule_with_warmup

from emolabel_models.encoders.plain_text import plain_text
from training.targets import Targets, ridge

BASE_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
EPOCHS = 4
ENCODER_RATE = 2e-4
HEAD_RATE = 1e-3
TOKENS_PER_BATCH = 768
LONGEST_TEXT = 64
LOSS_WEIGHTS = {"goemotions": 1.0, "xed": 0.6, "cloze": 4.0, "meaning": 2.0}
TEACHERS = ("cloze", "meaning")
# How often a text's explicit emotion words are hidden, so that the situation has to tell.
HIDING_RATE = 0.25
SMOOTHING_STEPS = 300


def fine_tune(texts: Sequence[str], targets: Targets, emotion_words: Collection[str], folder: Path) -> None:
    """Train the student. After each epoch, save the mean of the epochs' smoothed weights.

    The late epochs learn the most from the teachers, and the early ones overfit the labels least.
    """
    torch.manual_seed(0)
    tokenizer = AutoTokenizer.from_pretrained(BASE_MODEL)
    tokenizer.save_pretrained(folder)
    tokens = tokenizer(list(map(plain_text, texts)), truncation=True, max_length=LONGEST_TEXT)
    hidden = set(tokenizer.convert_tokens_to_ids(list(emotion_words))) - {tokenizer.unk_token_id}
    chance = random.Random(0)
    epochs = [_batches(tokens["input_ids"], hidden, chance) for _ in range(EPOCHS)]

    # The teachers regularise enough, and dropout is slow on a CPU.
    encoder = AutoModel.from_pretrained(BASE_MODEL, hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0)
    encoder.embeddings.word_embeddings.requires_grad_(False)
    heads = _starting_heads(encoder, targets, epochs[0][:200])
    trained = {name: weight for name, weight in encoder.named_parameters() if weight.requires_grad}
    smoothed, means = ([weight.detach().clone() for weight in trained.values()] for _ in range(2))
    optimiser = torch.optim.AdamW(
        [{"params": trained.values(), "lr": ENCODER_RATE}, {"params": heads.parameters(), "lr": HEAD_RATE}],
        fused=True,
    )
    schedule = get_linear_schedule_with_warmup(optimiser, 150, sum(map(len, epochs)))

    for number, batches in enumerate(epochs, start=1):
        for rows, ids in track(batches, f"Epoch {number} of {EPOCHS}"):
            _loss(heads, _embed(encoder, ids), targets, rows).backward()
            torch.nn.utils.clip_grad_norm_(trained.values(), 1.0)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
            for recent, weight in zip(smoothed, trained.values(), strict=True):
                recent.lerp_(weight.detach(), 1 / SMOOTHING_STEPS)
        for mean, recent in zip(means, smoothed, strict=True):
            mean.lerp_(recent, 1 / number)
        encoder.save_pretrained(folder, state_dict=encoder.state_dict() | dict(zip(trained, means, strict=True)))


Batch = tuple[list[int], torch.Tensor]


def _batches(tokens: list[list[int]], hidden: set[int], chance: random.Random) -> list[Batch]:
    """Shuffled batches of texts that are equally long, so that nothing is padding."""
    by_length: dict[int, list[tuple[int, list[int]]]] = {}
    for row in chance.sample(range(len(tokens)), len(tokens)):
        ids = tokens[row]
        rest = [token for token in ids if token not in hidden]
        if len(rest) >= 10 and chance.random() < HIDING_RATE:
            ids = rest
        by_length.setdefault(len(ids), []).append((row, ids))
    batches = []
    for length, texts in by_length.items():
        size = TOKENS_PER_BATCH // length
        for start in range(0, len(texts), size):
            rows, batch = zip(*texts[start : start + size], strict=True)
            batches.append((list(rows), torch.tensor(batch)))
    return chance.sample(batches, len(batches))


def _embed(encoder: torch.nn.Module, ids: torch.Tensor) -> torch.Tensor:
    with torch.autocast("cpu", dtype=torch.bfloat16):
        return encoder(input_ids=ids).last_hidden_state.float().mean(dim=1)


def _starting_heads(encoder: torch.nn.Module, targets: Targets, batches: list[Batch]) -> torch.nn.ModuleDict:
    """Heads fitted to the frozen encoder: random ones would wreck it in the first steps."""
    with torch.no_grad():
        embeddings = torch.cat([_embed(encoder, ids) for _, ids in batches]).numpy()
    rows = [row for batch_rows, _ in batches for row in batch_rows]
    heads = torch.nn.ModuleDict()
    for task in fields(targets):
        wanted = getattr(targets, task.name)[rows]
        weights, bias = ridge(embeddings, wanted, penalty=0.05)
        if task.name not in TEACHERS:
            bias = np.log(wanted.mean(axis=0) + 1e-4)
        heads[task.name] = torch.nn.Linear(*weights.shape)
        heads[task.name].load_state_dict({"weight": torch.tensor(weights.T), "bias": torch.tensor(bias)})
    return heads


def _loss(heads: torch.nn.ModuleDict, embeddings: torch.Tensor, targets: Targets, rows: list[int]) -> torch.Tensor:
    total = torch.zeros(())
    for task, weight in LOSS_WEIGHTS.items():
        wanted, given = torch.from_numpy(getattr(targets, task)[rows]), heads[task](embeddings)
        errors = (given - wanted) ** 2 if task in TEACHERS else -wanted * given.log_softmax(dim=1)
        total = total + weight * errors.sum()
    # A fixed divisor gives a text the same say in a batch of long texts as in one of short ones.
    return total / 48
