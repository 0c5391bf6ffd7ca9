"""The senses keep track of enemies, items, the inventory, the team and lines of sight from one batch to the next."""
