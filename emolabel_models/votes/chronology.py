# STUB
from emolabel_models.votes.times import time_order as time_order
