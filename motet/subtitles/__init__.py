"""Translating SRT and WebVTT files."""

from motet.subtitles.cues import Subtitles

__all__ = ["Subtitles"]
