from streamhtml._xpath import evaluator
from streamhtml._xpath.syntax import Expression

def build(expression: Expression) -> evaluator.Expression: ...
