"""This module lets `python -m membot` run the `membot` command."""

from membot.cli.main import main

if __name__ == "__main__":
    main()
