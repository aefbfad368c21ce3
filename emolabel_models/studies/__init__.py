"""Studies: from one file that describes the work to a plan of who labels what.

- What does the study file say? `study_file.read_study`.
- Which texts, seeds and training sentences does it name? `material.read_material`.
- Who gets which, and what changes when the study grows? `planning.plan_study`.
- And while people work, for a budget or for guests? `dealer.Dealer`, `queues.Queues`.
- Where does an adaptive study ask next, and what has it spent? `scout.Scout`, `spending`.
- What does each person see? `shortlists.Shortlister`.
- How far is it, and what is in dispute? `progress` and `disputes`.

Nothing here talks to Label Studio: `emolabel_backend.studies` does.
"""
