"""This package reads the settings of every command, from its flags and from the configuration file."""
