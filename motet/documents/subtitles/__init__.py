"""Translating SRT and WebVTT files."""

from motet.documents.subtitles.cues import Subtitles

__all__ = ["Subtitles"]
