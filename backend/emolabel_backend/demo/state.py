# STUB
from emolabel_backend.demo.lifecycle import DemoState as DemoState
