"""Runs a neural translation model with CTranslate2. Nothing here needs PyTorch."""
