"""What runs the course: the command line and the exercise checks."""
