"""Which single-label sets the defaults are chosen on. Fixed before any tuning.

The rule: sort the fourteen by name and deal them out in turn.
"""

TUNING = ("adult", "cifar10h", "labelme", "music", "rte", "weather_amt", "wsd")
HELD_OUT = ("bluebird", "fact_eval", "med_cause", "possent", "trec", "weather_cf", "zencrowd")
