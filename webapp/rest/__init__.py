"""Joins Django REST framework to the msgspec structs that the domain is made of."""
