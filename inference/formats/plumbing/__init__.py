"""What the formats share: finding and decoding files, tables, spans and offsets, and the report of an import."""
