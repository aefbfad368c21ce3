"""The setups that are no ranker's name."""

NO_SHORTLIST = "no-pre"
WITH_SHORTLIST = "shortlist"
"""For annotations that show that a shortlist was on screen, and not whose it was."""
TRAINING = "training"
ADJUDICATION = "adjudication"
