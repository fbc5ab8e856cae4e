"""Expected values that owe nothing to proxdsl: operators as matrices, and minimisers by CVXPY.

from tests.reference import operators
from tests.reference.models import comparable, minimiser, objective
"""
