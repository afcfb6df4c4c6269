"""Support for compiled code."""
