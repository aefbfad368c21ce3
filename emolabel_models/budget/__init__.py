"""Labelling on a budget: what to ask people next, which labels a model can give, and the labels' shares.

- What should people label next? `next_items`, which stands on `needs` (answered items) and `picks` (new texts).
- Which texts can the model label, within a promised error? `machine_labels`, by `error_control`.
- How common is each label? `shares`, by `prediction_powered`.
- What do all three read, and what does the model say of it? `corpus` and `guesses`.
"""
