"""This package models what a body carries: weapons, ammunition and armour."""
