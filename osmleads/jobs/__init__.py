"""The steps of a month that move data: loading, running and applying."""
