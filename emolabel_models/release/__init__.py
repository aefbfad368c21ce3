"""A corpus that can be published. `corpus.write_release` makes it, and the other modules are its steps."""
