"""These constants give the size and the movement of a player's body, in Unreal units and game seconds."""

RADIUS = 25.0  # a body is an upright cylinder about its location
HALF_HEIGHT = 44.0  # a standing body's location is this far above the floor
EYE_HEIGHT = 38.0  # how far the eye is above the body's location
STEP_HEIGHT = 35.0  # the highest step that it runs up
RUN_SPEED = 440.0
JUMP_SPEED = 340.0  # the upward speed at the start of a jump
GRAVITY = 950.0  # downward, unless a map or a mutator sets another
LEAST_GRAVITY, MOST_GRAVITY = 100.0, 3000.0  # the range of gravity that a map may have
