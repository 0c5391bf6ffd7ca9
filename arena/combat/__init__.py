"""This package models aiming, firing, projectiles and damage."""
