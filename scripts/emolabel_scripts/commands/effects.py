from emolabel_scripts.analysis_options import GoldOption, Reading
from emolabel_scripts.analysis_output import print_result
from emolabel_scripts.options import JsonOption
from emolabel_scripts.output import print_json, progress


def effects(reading: Reading, gold: GoldOption = None, as_json: JsonOption = False) -> None:
    """Tell whether the suggestions saved time, and whether they swayed the labels."""
    from emolabel_models import measure_effects

    with progress("Measuring effects"):
        result = measure_effects(reading.votes(gold=gold))
    if as_json:
        print_json(result.to_dict())
    else:
        print_result(result)
