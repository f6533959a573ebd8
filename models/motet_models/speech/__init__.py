"""Models of what a recogniser gets wrong or leaves out."""
