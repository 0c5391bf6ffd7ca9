"""The size and movement of a player's body, in Unreal units and game seconds."""

RADIUS = 25.0  # a body is an upright cylinder about its location
HALF_HEIGHT = 44.0  # so a standing body's location is this far above the floor
EYE_HEIGHT = 38.0  # above the location
STEP_HEIGHT = 35.0  # the highest step that it runs up
RUN_SPEED = 440.0
JUMP_SPEED = 340.0  # upward
GRAVITY = 950.0  # downward, unless a map or a mutator sets another
LEAST_GRAVITY, MOST_GRAVITY = 100.0, 3000.0  # that a map may have
