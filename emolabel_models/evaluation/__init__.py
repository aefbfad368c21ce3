"""How good is each ranker on my data? `comparison.evaluate` answers, and `metrics` defines the figures."""
