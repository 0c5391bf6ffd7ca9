"""Bodies, movers and items, and what a body perceives of them."""
