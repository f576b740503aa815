"""One scenario over many values, on this machine or on an executor's workers."""
