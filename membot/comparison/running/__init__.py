"""This package plays a comparison's runs in worker processes, and saves them."""
