"""What is estimated from data, and search over it. Nothing here knows of HTTP."""
