"""The reader: bytes and hints in, proposed values out. It touches no database, clock or network."""
