"""What is the same for every organization: countries, currencies, ports, airports and carriers."""
