"""All the code that `check` relies on to accept a proof. It shares only the YAML reader with the rest."""
