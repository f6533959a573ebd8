"""Chinese names of people, places and organisations: recognised and translated (Li et al. 2009)."""
