"""What rebuilds the files in inference/data."""
