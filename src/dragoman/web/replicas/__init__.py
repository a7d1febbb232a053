"""Interpreting on Ray Serve's replicas.

The server keeps the sockets, the pairing, the rooms and their transcripts, so a replica holds nothing that would be
missed. Each visit is one long request to a replica, which keeps an interpreter for it.
"""
