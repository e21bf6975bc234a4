"""python -m benchmarks.hybrids DATA, where DATA holds med_cause, fake_satire and coaid."""

import argparse
import json
from pathlib import Path

from benchmarks.crowd.datasets import load
from benchmarks.hybrids import side_questions, switching
from benchmarks.hybrids.texts import read_with_simulated_crowd

SETS = ("med_cause", "fake_satire", "coaid")

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path)
parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
options = parser.parse_args()

for name in options.sets:
    is_real = name == "med_cause"
    data = load(options.data, name) if is_real else read_with_simulated_crowd(options.data, name)
    found = {"set": name, "crowd": "real" if is_real else "simulated"}
    found["switching"] = switching.measure(data, splits=5 if is_real else 3)
    if not is_real:
        found["side_questions"] = side_questions.measure(data)
    print(json.dumps(found), flush=True)
