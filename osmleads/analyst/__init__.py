"""What an analyst needs to try a rule with a bare dbt."""
