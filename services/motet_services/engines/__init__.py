"""Outside engines: other translation servers, which the decoder service asks over HTTP."""
