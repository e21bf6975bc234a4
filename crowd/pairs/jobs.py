from citystories.jobs.registry import every
from crowd.pairs.rounds import hand_in_left_rounds

every(10)(hand_in_left_rounds)
