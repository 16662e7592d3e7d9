"""The command line: one thin module a command. Each imports its heavy parts only as it runs."""
