"""What people search for and open, with nobody named."""
