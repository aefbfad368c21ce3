# STUB
from emolabel_config.question import Question as Question

parse_config = Question.parse
