"""What the API for adjudication takes and gives."""

from webapp.review.payloads.sweeps import MAX_FIXED_PLACES as MAX_FIXED_PLACES
