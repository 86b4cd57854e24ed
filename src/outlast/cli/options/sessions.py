"""The arguments of every command that works on one session."""

import argparse

from outlast.cli.output import warn
from outlast.transcripts.choosing import choose_transcript
from outlast.transcripts.transcript import Transcript


def add_session_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", metavar="FILE", help="a transcript of any harness")
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--session", metavar="PREFIX", help="the start of an id that `outlast list` shows")
    choice.add_argument("--last", action="store_true", help="the newest session of this project (the default)")


def chosen_transcript(args: argparse.Namespace) -> Transcript:
    return choose_transcript(args.file, args.session, warn=warn)
