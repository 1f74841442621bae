"""Templates: what one reviewed document teaches about its issuer's layout, and how later ones use it."""
