"""Flags for a benchmark's sizes. Each default is the full size."""

import math
from argparse import ArgumentParser, ArgumentTypeError


def add_count(parser: ArgumentParser, flag: str, default: int, about: str) -> None:
    parser.add_argument(flag, type=count, default=default, help=f"{about} (default: {default})")


def add_length(parser: ArgumentParser, flag: str, default: float, about: str) -> None:
    parser.add_argument(flag, type=length, default=default, help=f"{about} (default: {default})")


def count(typed: str) -> int:
    if int(typed) < 1:
        raise ArgumentTypeError("give at least 1")
    return int(typed)


def length(typed: str) -> float:
    if not 0 < float(typed) < math.inf:
        raise ArgumentTypeError("give a number above 0")
    return float(typed)
