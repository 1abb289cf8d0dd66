"""Pictures, tables and figures for a notebook. The library imports each when it is first used."""
