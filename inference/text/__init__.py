"""AnalysedText a text: tokens, sentences, tags, candidate clauses and time expressions."""
