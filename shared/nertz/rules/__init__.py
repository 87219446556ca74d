"""The rules of every game, as pure functions: no I/O, clock or randomness of their own.

`judge.judge(table, input)` turns one input into events, and `table.apply(table, event)` is the
only thing that changes a table. `timers.due(table)` names the timers that should be running.
"""
