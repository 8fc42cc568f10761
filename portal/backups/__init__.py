"""Everything in one archive, which any kind of database can be restored from."""
