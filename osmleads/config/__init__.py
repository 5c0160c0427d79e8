"""The settings, and the working folder that holds them."""
