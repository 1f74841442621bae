"""Which record a printed name or code stands for. Resolving never creates anything."""

from identity.resolution.order import Candidate, Resolution, Sender, Setting
from identity.resolution.parties import Mention, resolve

__all__ = ["Candidate", "Mention", "Resolution", "Sender", "Setting", "resolve"]
