# STUB
from emolabel_models.votes.items import identifies as identifies
from emolabel_models.votes.layouts.task_export import annotations_from_tasks as annotations_from_tasks
