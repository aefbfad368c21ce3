# STUB
from emolabel_models.rankers.model_file import pack_ranker as pack_ranker
from emolabel_models.rankers.model_file import unpack_ranker as unpack_ranker
