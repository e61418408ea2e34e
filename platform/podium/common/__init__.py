"""Storage, mail, time and errors, which every layer uses."""
