"""`grade`, straight from a checkout: python scripts/grade.py examples/logistic.ipynb"""

import sys

import environment

environment.install()
sys.exit(environment.run("-P", "-m", "grader", *sys.argv[1:]))
