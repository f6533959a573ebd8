"""N-gram models over any integer symbols."""
