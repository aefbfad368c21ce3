# STUB
from emolabel_models.encoders.bundle import HEADS_FILE as HEADS_FILE
from emolabel_models.encoders.bundle import SHIPPED as _BUNDLES

SHIPPED = _BUNDLES / "minilm-1"
