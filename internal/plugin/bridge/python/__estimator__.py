"""The user's script, for a worker process that imports it to find one of its functions."""

from unshuffle_driver import run_script as __run_script

__run_script(globals())
