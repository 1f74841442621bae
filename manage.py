#!/usr/bin/env python
from aradus.cli import main

if __name__ == "__main__":
    main()
