"""Reaches the services over HTTP: discovery, replicas and model versions."""
