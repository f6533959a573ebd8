"""The public API, and the pipeline that answers it. Loads neither Numba nor a model."""
