# STUB
from emolabel_models.studies.keys import fingerprint as fingerprint
from emolabel_models.studies.keys import shuffled as shuffled
