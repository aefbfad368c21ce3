from pathlib import Path
from typing import Annotated

import typer

from emolabel_scripts.options import JsonOption
from emolabel_scripts.output import print_json, progress, say
from emolabel_scripts.ranker_options import Fitting, LabelledArgument, ModelOption


def train(
    labelled: LabelledArgument,
    output: Annotated[Path, typer.Option("-o", "--output", metavar="FOLDER", help="Where to save the model.")],
    model: ModelOption = "default",
    as_json: JsonOption = False,
    *,
    fitting: Fitting,
) -> None:
    """Train a ranker on labelled texts and save it, for --model FOLDER."""
    import emolabel_models

    with progress("Training"):
        ranker = emolabel_models.train(labelled, output, model=model, **fitting.keywords())
    texts, answer = len(ranker.seen_digests_), ranker.learned().get("answer_", "one")
    settings = ranker.learned().get("settings_") if fitting.tune else None
    if as_json:
        summary = {"model": ranker.name, "answer": answer, "labels": ranker.scheme.names, "texts": texts}
        print_json(summary | {"settings": settings, "folder": output})
        return
    say(f"Trained {ranker.name} on {texts:,} labelled texts. Use it with --model {output}")
    if settings:
        say("The search chose " + ", ".join(f"{name} {value}" for name, value in settings.items()) + ".")
