"""The check of the images and the compose file."""
