"""Sizes past which input is refused. Each is well above real use."""

MAX_TEXT_LENGTH = 2_000_000
MAX_ID_LENGTH = 255
MAX_LABEL_LENGTH = 100
MAX_ITEMS_PER_LAYER = 100_000
