"""From files to stored documents."""
