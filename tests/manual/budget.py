"""Cuts a long command down, so that its flags and files are checked in a moment."""

import re

# A call of the program, up to the shell's next operator or a comment.
CALL = re.compile(r"""((?:ghostsim|tools/run) +(\w+))((?:'[^']*'|"[^"]*"|\\\n|[^|&;<>#\n'"])*)""")

# The most that each command may be given. A flag that is missing is added.
BUDGETS = {
    "fuzz": {"--runs": 2},
    "explore": {"--actions": 1},
    "mutants": {"--runs": 1, "--seeds": 1, "--shrink": 0},
    "compare": {"--seeds": 1},
    "sweep": {"--seeds": 1},
}


def cut_call(call: re.Match[str]) -> str:
    start, command, flags = call.groups()
    if command not in BUDGETS or "--help" in flags:
        return call[0]
    for flag, most in BUDGETS[command].items():
        given = re.search(rf"{flag}[ =](\d+)\b", flags)
        if not given:
            start += f" {flag} {most}"
        elif int(given[1]) > most:
            flags = flags.replace(given[0], f"{flag} {most}")
    # A fresh seed would make the test fail now and then.
    if command == "fuzz" and "--seed" not in flags:
        start += " --seed 1"
    return start + flags


def cut_down(command: str) -> str:
    return CALL.sub(cut_call, command)
