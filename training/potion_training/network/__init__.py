"""The networks on torch, ours and the user's, and how each becomes a policy."""
