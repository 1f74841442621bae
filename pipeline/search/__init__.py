"""Finding a document by any text on its pages."""
