# STUB
from emolabel_models.files import replacing as replacing
