# STUB
from emolabel_config.results import OTHER as OTHER
from emolabel_config.results import is_bookkeeping as is_bookkeeping
from emolabel_config.results import rank_place as rank_place

ANSWER, TEXT = "emotion", "text"  # Now `question.control` and `question.text_tag`.
