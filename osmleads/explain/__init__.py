"""Why one lead or object stands as it does."""
