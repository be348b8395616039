"""Projects, their schemas, members and invitations."""
