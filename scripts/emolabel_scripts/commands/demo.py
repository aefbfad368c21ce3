import signal
from pathlib import Path
from typing import Annotated

import typer

from emolabel_scripts.output import say


def demo(
    data_dir: Annotated[Path, typer.Option(metavar="FOLDER", help="Where the demo is kept.")] = Path("emolabel-demo"),
) -> None:
    """Start Label Studio and the backend on this machine, with sample sentences to label."""
    from emolabel_backend.demo.lifecycle import run_demo

    # However it is ended, the two servers must end with it.
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.default_int_handler)
    try:
        run_demo(data_dir, say)
    except KeyboardInterrupt:
        say("Stopped. Run it again to carry on.")
