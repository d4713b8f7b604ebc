"""What runs the course: the command line and the exercise checks."""

PROJECT = "learning-at-the-table"  # What pip calls the course.
