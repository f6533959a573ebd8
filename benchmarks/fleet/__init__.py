"""A fleet under load, overload and failure, with real processes on loopback."""
