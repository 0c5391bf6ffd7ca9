"""Playing a comparison's runs in worker processes, and saving them."""
