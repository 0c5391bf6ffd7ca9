def choose(tick):
    return []  # stands still, never fires
