"""The domain: layers, schemas, agreement, adjudication and file formats, in plain Python."""
