# STUB
from emolabel_models.studies.material import BATCH as BATCH
from emolabel_models.studies.material import KEY as KEY
from emolabel_models.studies.material import item_key as item_key
