"""Topic detection and tracking: documents join events, and events join topics."""
