"""The HTTP API: parameters, authentication, schemas and routes."""
