"""Django apps for what is known about documents, the same for every reader."""
