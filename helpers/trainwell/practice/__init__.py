"""Checking a learner's answer."""
