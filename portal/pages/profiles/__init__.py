"""A reader's own things: profiles, inboxes, alerts and briefings."""
