"""What the API for adjudication takes and gives."""
