"""The dbt project that decides: its copy, its hashes and its builds."""
