from array import array

from streamhtml._article.measures import Measures
from streamhtml._article.trees import Trees

CLEARLY_OUT: float

def score_blocks(m: Measures, first: Trees, second: Trees) -> array[float]: ...
def features_for_training(m: Measures, early: array[float] | None = None) -> bytearray: ...
