"""Sentence encoders with the weights that ship for them. `load_model` gives one, and `bundle` says how they ship."""

from emolabel_models.encoders.bundle import Model, load_model, newest_bundle, word_vectors
from emolabel_models.encoders.multilingual import fetch_in_background, language_notice

__all__ = ["Model", "fetch_in_background", "language_notice", "load_model", "newest_bundle", "word_vectors"]
