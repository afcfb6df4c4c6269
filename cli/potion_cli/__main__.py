"""`python -m potion_cli` is the same as `potions`."""

from potion_cli.main import main

if __name__ == "__main__":
    main()
