"""What the workflows' results come to in words, for the terminal and the pages alike."""
