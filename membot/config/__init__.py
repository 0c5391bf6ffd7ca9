"""The settings of every command, from flags and from the configuration file."""
