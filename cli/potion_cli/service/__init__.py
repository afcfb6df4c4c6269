"""`potions serve`: moves over HTTP, for apps in any language."""
