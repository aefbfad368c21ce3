# STUB
from emolabel_config.emotions import emotions as emotions
from emolabel_config.emotions import known_emotion as known_emotion
from emolabel_config.emotions import label_key as label_key
