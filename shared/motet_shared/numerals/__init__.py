"""Numbers, dates and times: read in one language, and written in another by rule."""
