from .arena.evaluation import evaluate as evaluate
from .arena.results import load_results as load_results
from .arena.tournament import tournament as tournament
from .bots.bot import AgentError as AgentError
from .bots.sb3 import SB3Bot as SB3Bot
from .language import parse_move as parse_move
from .language import prompt as prompt
from .loading import load_agent as load_agent
from .loading import mixture as mixture
from .searching import search_batch as search_batch
from .studies.balance.measure import card_balance as card_balance
from .studies.benchmark.measure import benchmark as benchmark
from .studies.exploitability import exploitability as exploitability
from .studies.review import review as review

__version__: str
