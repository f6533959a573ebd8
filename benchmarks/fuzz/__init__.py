"""Fuzzes each of Motet's parsers with long, repetitive inputs."""
