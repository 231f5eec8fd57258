"""A small image policy that learns by imitating demonstrations."""
