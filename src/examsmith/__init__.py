"""Examsmith writes exams from a teacher's own material, and shows the evidence for every key."""

__version__ = "0.2.0"
