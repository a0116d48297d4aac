"""Generators of what is committed in generated form. A normal build runs none of them."""
