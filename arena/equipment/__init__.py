"""What a body carries: weapons, ammunition and armour."""
