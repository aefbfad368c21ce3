# STUB
from emolabel_config.wheel import HUES as HUES
