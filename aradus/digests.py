import hashlib
import json
from typing import Any


def digest(value: Any) -> str:
    """Equal JSON gives an equal digest, whatever the order of its keys."""
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()
