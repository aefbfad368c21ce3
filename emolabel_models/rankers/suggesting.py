# STUB
from emolabel_models.rankers.suggest import suggest as suggest
