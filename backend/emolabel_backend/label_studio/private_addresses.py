# STUB
from emolabel_backend.addresses import allowing_settings as allowing_settings
