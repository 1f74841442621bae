"""Who and what a document names: parties, own legal entities and their identifiers."""
