"""Emotion lexicons. `lexicon` reads them and fits them to a scheme, and `words` splits texts to match."""
