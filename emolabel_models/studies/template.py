# STUB
from emolabel_models.studies.study_file import study_template as study_template
