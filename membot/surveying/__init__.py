"""This package copies a server's map for the arena, by casting rays, or more roughly from a recording's export.

The export is the server's description of its map: navigation points, links and items, but no walls. So a survey
measures the open space, or air, on a grid of vertical columns. A span is one stretch of air in a column, from a floor
to a ceiling. `flood` finds the spans, `movers` and `walkways` correct them, `merging` joins them into rectangular
cells, and `copying` puts the map together.
"""
