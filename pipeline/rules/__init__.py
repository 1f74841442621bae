"""The policies that bear on a document: checks, links and routing, and the page that explains them."""
