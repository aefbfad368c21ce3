"""Sentence encoders with the weights that ship for them. `load_model` gives one, and `bundle` says how they ship."""

from emolabel_models.encoders.bundle import Model, load_model, newest_bundle, word_vectors

__all__ = ["Model", "load_model", "newest_bundle", "word_vectors"]
