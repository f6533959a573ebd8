"""The processes behind `serve`, `fleet` and `gateway`."""
