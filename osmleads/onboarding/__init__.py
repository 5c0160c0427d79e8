"""From a NocoDB address to working settings: `init` and `doctor`."""
