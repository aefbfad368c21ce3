"""Labelling on a budget: what to ask people next, which labels a model can give, and the labels' shares.

- What does a model say of each text, without having seen its votes? `guesses`.
- Which items need another answer, and which are settled? `needs`. With the unlabelled texts among them, `picks`.
- Which votes are a random sample, on which a promise can rest? `sample`.
"""
