from aradus.cli import main

main()
