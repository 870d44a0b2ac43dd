"""Under which conditions a run of a program gets to a statement, from the most certain to the least."""

ALWAYS = 0
WITH_GPU = 1  # if CUDA is available
BY_CALLBACK = 2  # in a method, or in a function that is handed to other code
SOMETIMES = 3
