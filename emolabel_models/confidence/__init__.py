"""How far each annotator, each annotation and each consensus label can be trusted.

`ranks.rank_annotators` scores people by the rule in `trust` and flags them by the signs in `spam`.
`consensus.find_consensus` refines those scores with `dawid_skene`, and `verdicts` picks each item's answer.
"""
