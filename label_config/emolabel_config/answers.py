# STUB
from emolabel_config.results import answer_controls as answer_controls
from emolabel_config.results import decode_result as decode_result
from emolabel_config.results import is_bookkeeping as is_bookkeeping
