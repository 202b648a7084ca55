"""What HTTP says of a body: its codings, its type, its encoding, and whether it was cut."""
