"""Where word vectors come from: the shipped encoder, a file, gensim's downloads or the user's own texts."""

import re
import sys
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np

from emolabel_config.errors import EmoLabelError
from emolabel_models.lexicons.words import lemmas_of
from emolabel_models.rankers.examples import Floats
from emolabel_models.rankers.pre_we.vector_files import MAX_WORDS, read_vectors

OWN_TEXTS = "corpus"
_DOWNLOADABLE = re.compile(r"(glove|word2vec|fasttext)(-[a-z0-9]+)+")
_FEWEST_TEXTS = 100
# Small corpora need many passes and large ones few: aim to see about this many words in all.
_WORDS_TO_SEE = 3_000_000


def load_vectors(source: str | Path, texts: list[str]) -> tuple[list[str], Floats]:
    """Distinct words, spelt as lexicons spell them, and a vector for each."""
    if source == OWN_TEXTS:
        return _train(texts)
    if Path(source).is_file():
        return read_vectors(Path(source))
    if _DOWNLOADABLE.fullmatch(str(source)):
        return read_vectors(_download(str(source)))
    raise EmoLabelError(
        f'There is no file "{source}". Word vectors are a file, one of gensim\'s sets such as '
        f'glove-twitter-100, or "{OWN_TEXTS}" to train them on your texts.'
    )


def _download(name: str) -> Path:
    from gensim import downloader

    stored = Path(downloader.BASE_DIR, name, f"{name}.gz")
    if stored.is_file():
        return stored
    try:
        # Without return_path, gensim would run a loader script that it has just downloaded.
        with redirect_stdout(sys.stderr):
            return Path(downloader.load(name, return_path=True))
    except Exception as error:  # gensim raises a bare Exception for a bad checksum.
        raise EmoLabelError(
            f"gensim could not download {name} ({error}). Check the name and the connection, or give a file."
        ) from error


def _train(texts: list[str]) -> tuple[list[str], Floats]:
    from gensim.models import Word2Vec

    sentences = [lemmas_of(text) for text in texts]
    model = Word2Vec(sg=1, min_count=2, max_final_vocab=MAX_WORDS, workers=1)  # One worker is repeatable.
    model.build_vocab(sentences)
    if len(texts) < _FEWEST_TEXTS or not len(model.wv):
        raise EmoLabelError(
            f"Training word vectors takes at least {_FEWEST_TEXTS} texts with words in common, and there are "
            f"{len(texts)}. Give more, or use the default vectors."
        )
    epochs = int(np.clip(_WORDS_TO_SEE / model.corpus_total_words, 3, 50))
    model.train(sentences, total_examples=len(sentences), epochs=epochs)
    # Vectors from little text all point much the same way, which would drown their differences.
    return model.wv.index_to_key, model.wv.vectors - model.wv.vectors.mean(axis=0)
