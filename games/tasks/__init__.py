"""Solo Performance Prompting's three tasks: trivia stories, Codenames and logic grids."""
