"""The verbs of the `course` command, one module each."""
