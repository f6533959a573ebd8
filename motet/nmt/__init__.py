"""Trains the system `neural` with PyTorch, which the extra `neural` installs."""

import os

# oneDNN compiles a kernel for each shape of batch, and by default keeps too few of them.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "8192")
os.environ.setdefault("LRU_CACHE_CAPACITY", "2048")
