"""Sentence encoders: the shipped one, and any from sentence-transformers."""

from emolabel_models.encoders.bundle import Model, load_model, newest_bundle, word_vectors

__all__ = ["Model", "load_model", "newest_bundle", "word_vectors"]
