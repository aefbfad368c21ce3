# STUB
from emolabel_config.question import Question
from emolabel_config.question import Ranking as Ranking

encode_prediction = Question.prediction
