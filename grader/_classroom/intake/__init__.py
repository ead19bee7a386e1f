"""From a download to each student's files, and to the one among them that is graded."""
