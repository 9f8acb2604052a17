"""What the recipes note about a candidate or a segment, before anything is learned."""
