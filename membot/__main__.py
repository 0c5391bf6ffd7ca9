"""`python -m membot`."""

from membot.cli.main import main

if __name__ == "__main__":
    main()
