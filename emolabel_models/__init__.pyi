from .agreement.coefficients import fleiss_kappa, krippendorff_alpha
from .agreement.estimate import Estimate
from .agreement.summary import Agreement, measure_agreement
from .budget.machine_labels import MachineLabels, label_texts
from .budget.next_items import NextItems, choose_next
from .budget.shares import Shares, estimate_shares
from .confidence.consensus import Consensus, find_consensus
from .confidence.ranks import Ranks, rank_annotators
from .confidence.translations import project_labels
from .effects.summary import Effects, measure_effects
from .evaluation.comparison import evaluate
from .evaluation.results import Evaluation
from .rankers import load_ranker, make_ranker, rank_texts, save_ranker
from .rankers.labelled import train
from .rankers.suggest import suggest
from .release.corpus import Release, write_release
from .report.page import render_report, write_report
from .votes.layouts.task_export import annotations_from_tasks
from .votes.reader import read_annotations, read_votes
from .votes.votes import Votes

__version__: str

__all__ = [
    "Agreement",
    "Consensus",
    "Effects",
    "Estimate",
    "Evaluation",
    "MachineLabels",
    "NextItems",
    "Ranks",
    "Release",
    "Shares",
    "Votes",
    "annotations_from_tasks",
    "choose_next",
    "estimate_shares",
    "evaluate",
    "find_consensus",
    "fleiss_kappa",
    "krippendorff_alpha",
    "label_texts",
    "load_ranker",
    "make_ranker",
    "measure_agreement",
    "measure_effects",
    "project_labels",
    "rank_annotators",
    "rank_texts",
    "read_annotations",
    "read_votes",
    "render_report",
    "save_ranker",
    "suggest",
    "train",
    "write_release",
    "write_report",
]
