"""Lists of stressed words, as linguists write them. `reading.read_word_list` is the way in."""
