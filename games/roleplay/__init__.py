"""PingPong: a model plays a character, a second plays its user, and others judge."""

CRITERIA = ("in_character", "entertaining", "fluency")
