"""Transpiled from Safescript by Sandglass. First comes the runtime, and then the program.

Requests need the package aiohttp, and ops on keys need cryptography.
"""
