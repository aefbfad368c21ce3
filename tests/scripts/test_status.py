from types import SimpleNamespace

from emolabel_models.agreement.estimate import Estimate
from emolabel_models.studies.progress import TrainingRound
from emolabel_scripts.commands.status import _print_training


def test_a_training_round_shows_its_interval_or_its_reason(capsys):
    kappas = [Estimate(0.0, -0.2, 0.2), Estimate(None, reason="no item has two annotations"), None]
    rounds = [TrainingRound(number, 5, 1, kappa, "kappa", kappa, []) for number, kappa in enumerate(kappas, 1)]
    _print_training(SimpleNamespace(training=rounds, done=0), every_round=False)
    printed = capsys.readouterr().out
    assert "0.000 (95% interval -0.200 to 0.200)" in printed and "undefined: no item has two" in printed
