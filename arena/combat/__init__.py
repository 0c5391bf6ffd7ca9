"""Aiming, firing, projectiles and damage."""
