# STUB
from emolabel_models.votes.tally import Result as Result
