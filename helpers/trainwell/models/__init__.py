"""The estimators and `sweep`. To see how they learn, start with loop.py."""
