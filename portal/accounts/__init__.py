"""Users, and how the first one gets in."""
