"""What tells people, wherever they read, that a month needs them."""
