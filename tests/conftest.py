import os

# Numba reads this as it is imported, here and in every process that a test starts.
os.environ["NUMBA_BOUNDSCHECK"] = "1"
