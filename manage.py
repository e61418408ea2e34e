#!/usr/bin/env python
import sys

from podium.startup import run_management_command

if __name__ == "__main__":
    run_management_command(sys.argv)
