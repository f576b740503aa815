"""Plots, reports and the data that a replay plays. Only `figures` needs Matplotlib."""
