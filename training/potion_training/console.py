"""What a training script needs around its run. Copies of the scripts import these from here."""

from potion_agents.reports.console import compile_notice, friendly, print_table, say

__all__ = ["compile_notice", "friendly", "print_table", "say"]
