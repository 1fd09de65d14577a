"""Words, syllables, feet and stress, as every theory sees them."""
