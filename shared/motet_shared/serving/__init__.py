"""The plumbing that the gateway and the services share: batches, the wire format and HTTP."""
