# STUB
from emolabel_models.files import encoding_of as encoding_of
