"""How files arrive and where they are kept: deliveries, artifacts and renditions."""
