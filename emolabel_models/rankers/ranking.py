# STUB
from emolabel_models.rankers.shortlists import best_first as best_first
