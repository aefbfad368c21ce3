"""From exports and tables of any form to `Votes`, which feed every statistic.

`reader` opens the files, one of the `layouts` turns each into the long table, `items` joins them, `builder` decides
which rows are votes, and `references` adds seeds and gold labels.
"""
