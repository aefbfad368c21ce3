# STUB
from emolabel_models.votes.reader import Source as Source
from emolabel_models.votes.reader import read_annotations as read_annotations
from emolabel_models.votes.reader import read_votes as read_votes
