"""Weapons, aim, projectiles and damage."""
