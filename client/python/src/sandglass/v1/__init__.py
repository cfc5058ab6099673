"""The protocol's messages. scripts/generate-python makes them from proto/."""
