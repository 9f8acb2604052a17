"""How good a chat server's proposals are, from answers that were recorded once."""
