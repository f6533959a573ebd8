"""Translates files, subtitles and streams of lines."""
