"""What a bot keeps track of between batches: enemies, items and its inventory."""
