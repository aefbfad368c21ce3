"""The offline library. Each analysis takes a Label Studio export or a table of votes, as a path or a frame.

- What is in this export? `read_annotations`. From tasks in memory, `annotations_from_tasks`.
- Do the annotators agree? `measure_agreement`, or `krippendorff_alpha` and `fleiss_kappa` for one figure.
- Who is reliable, and who is spamming? `rank_annotators`.
- What is each item's label? `find_consensus`, and `project_labels` for its translations.
- Did the suggestions save time, or sway people? `measure_effects`.
- What do I send to the client? `write_report`.
- How do I publish the corpus? `write_release`.
- How do I label a large corpus on a budget? `choose_next`, then `label_texts` and `estimate_shares`.
- Which labels fit these texts? `suggest`, `train` and `evaluate`, or `make_ranker` and `rank_texts`.
"""

import lazy_loader

_load, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    if name != "__version__":
        return _load(name)
    from importlib.metadata import version  # Too slow to import at the start of every command.

    return version("emolabel")
