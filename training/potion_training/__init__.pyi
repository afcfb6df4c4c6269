from .comparison import compare as compare
from .ppo.league import Transition as Transition
from .ppo.loss import Minibatch as Minibatch
from .ppo.loss import ppo_loss as ppo_loss
from .run.launch import resume as resume
from .run.launch import train as train
from .sb3.buffer import PerSeatBuffer as PerSeatBuffer
from .sb3.vec_env import PotionVecEnv as PotionVecEnv
