"""Says why Redis failed. Its own messages can quote a command, and so users' text."""

from redis.exceptions import (
    AuthenticationError,
    BusyLoadingError,
    ClusterCrossSlotError,
    ClusterDownError,
    MasterDownError,
    MovedError,
    NoPermissionError,
    OutOfMemoryError,
    ReadOnlyError,
    ResponseError,
    TimeoutError,
)

CLUSTER = (
    "the store's Redis is a Cluster, which cannot change several tables at once: "
    "use a single Redis, or one behind Sentinel"
)
_FULL = "the store's Redis is full: raise its maxmemory, or delete glossaries or memories"
_FORBIDDEN = (
    "the store's Redis does not allow a command or key that Motet needs: "
    "give its user `~motet:* +@all -@dangerous +info +bgrewriteaof`"
)
_REPLICA = "the store's Redis is a replica: give its master's address, or a redis+sentinel:// URL"

# The first that fits holds.
_BY_TYPE: dict[type[Exception] | tuple[type[Exception], ...], str] = {
    AuthenticationError: "the store's Redis refused the user or password: correct them in its URL",
    NoPermissionError: _FORBIDDEN,
    OutOfMemoryError: _FULL,
    (ReadOnlyError, MasterDownError): _REPLICA,
    (MovedError, ClusterDownError, ClusterCrossSlotError): CLUSTER,
    BusyLoadingError: "the store's Redis is still loading its data: try again shortly",
    TimeoutError: "the store did not answer in time: try again shortly",
}
# For failures that have no type of their own, or lose it inside a script.
_BY_TEXT = {
    "OOM command not allowed": _FULL,
    "user executing the script": _FORBIDDEN,
    "ACL failure in script": _FORBIDDEN,
    "unknown command": _FORBIDDEN,
    "MISCONF": "the store's Redis cannot write to its disk: free some space there, or see its log",
    "NOREPLICAS": "the store's Redis has too few replicas to take a write: start them",
    "DB index is out of range": "the store's Redis has no database of that number: correct its URL",
    "max number of clients": "the store's Redis has too many clients: raise its maxclients",
    "certificate verify failed": "the store's certificate is not trusted: add ?ssl_ca_certs=FILE "
    "to its URL",
}


def explain(error: Exception) -> str:
    for kind, message in _BY_TYPE.items():
        if isinstance(error, kind):
            return message
    for text, message in _BY_TEXT.items():
        if text in str(error):
            return message
    if isinstance(error, ResponseError):
        return "the store's Redis refused a command: its INFO errorstats and its log say why"
    return (
        "the store did not answer: check its address and that its Redis runs, or try again shortly"
    )
