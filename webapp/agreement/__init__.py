"""How far annotators agree, kept current as they submit."""
