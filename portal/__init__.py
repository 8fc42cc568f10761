"""The Django project: people, and what they see."""
