"""Scenarios as Gymnasium environments. Gymnasium is imported only when one is made."""
