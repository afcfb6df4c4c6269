"""Progress bars, tables and plots, for the scripts and the command alike."""
