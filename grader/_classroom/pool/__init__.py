"""The processes that grade, on this machine or on a cluster."""
