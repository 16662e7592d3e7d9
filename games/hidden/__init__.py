"""Games of a hidden word: Who is Spy, DEEP and Undercover."""
