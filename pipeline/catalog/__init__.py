"""An organization's own catalog of document types: what it turned off, and what it added."""
