"""Reads text as people type it in a chat: short spellings, typos and missing punctuation."""
