"""Text and arrays in, arrays out: no Django, settings, clock or network."""
