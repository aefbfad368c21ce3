# An EmoLabel study. Paths start from this file's folder.
# See the plan with `emolabel create FILE --dry-run`, then make the projects without --dry-run.

# It starts each project's title, and names the folder in which the study's record is kept.
name: $name

# CSV, TSV, JSON Lines, xlsx or plain lines. Only the text and the context go to Label Studio.
# Your other columns come back in every output. Rows can be added later.
texts: $texts
# text_column: sentence     # Found by itself where it has a usual name.
# id_column: id             # By default a column named id or item, or else an id made from the text.
# gold_column: label        # Labels you trust. By default a column named gold or gold_label.
# context_column: previous  # Shown above the text.

# ekman, plutchik, plutchik-wheel, goemotions, a list of your own labels,
# or indented lines of `label: description`.
scheme: ekman

# one          Pick one label.
# several      Tick any emotions, or "No emotion".
# intensities  Rate each emotion.
# ratings      Rate scales. Remove the scheme line for this one.
# answer: one
# levels: [none, low, moderate, high]   # For intensities.
# scales: [valence, arousal]            # For ratings. Each runs from 1 to 9, or as in `valence:1-5`.
# neutral: factual                      # Your label for no emotion, if it has an unusual name.

# The question on the screen, and any other of its fixed words, in any language.
# question: Which emotion does the writer feel?
# words: {other: More, no_emotion: Nothing}

# Your own words, shown after the standard instructions. Several lines go indented under `instructions: |`.
# instructions: Label the customer's emotion, not the agent's.

# The addresses with which they log in to Label Studio. People can be added later.
annotators:
  - a@example.com
  - b@example.com
  - c@example.com
# guests: {places: 60}      # People who join by one link, with no account. It needs a backend.

# overlap       For production: each text goes to several people, with equal loads.
# adaptive      For a budget: the backend asks where an answer is most needed, while people work.
# latin-square  To compare setups: everyone labels every text, a set under each setup.
# seeds         Two experts label each text, and what they agree on becomes a seed.
design: overlap
# labels_per_text: 3        # For overlap.
# blind: 0.1                # For overlap: the share of each person's tasks that show no shortlist.
# budget: 3000              # For adaptive: the number of answers that you can pay for.
# sample: 0.2               # For adaptive: the share of them that is a random sample, labelled blind.

# What people see: a ranker's shortlist (default, pre-we, pre-ml, a folder from `emolabel train`...),
# or no-pre for all labels in a fixed order. An overlap or adaptive study has one setup.
# setups: [default, pre-we, no-pre]
# train: labelled.csv       # Columns text and label, for rankers that learn.
# lexicon: lexicon.txt      # Your own lexicon and word vectors, for the rankers that take them.
# vectors: vectors.txt
# encoder: my-encoder       # A sentence-transformers model or folder, in place of default's own.

# Items whose label experts agreed on. Everyone gets them, mixed in unmarked.
# seeds: seeds.csv          # Columns text and label, or item and label for rows of the texts.
# seeds_per_person: 300     # By default all of them.

# Practice that comes first: three sentences a label in each round, the same for everyone.
# training_rounds: 3
# training_texts: practice.csv   # Columns text and label. By default taken from train, or else from gold.

# adjudicator: a@example.com     # Who decides disputed items. By default the token's account.
# backend: http://127.0.0.1:9090 # A running `emolabel serve`, for shortlists that learn and a leaderboard.
