"""Trains the system `neural` with PyTorch, which the extra `neural` installs."""

import os

# oneDNN compiles a kernel for each shape of batch, and by default keeps too few of them.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "16384")
os.environ.setdefault("LRU_CACHE_CAPACITY", "4096")
# Large tensors then cost fewer page faults.
os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")
