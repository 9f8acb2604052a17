"""The study's rules: who gets which document, and how work moves on to gold."""
