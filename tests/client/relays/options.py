"""Scenarios spell options as TypeScript does."""

import re


def snake_case(fields):
    return {re.sub("[A-Z]", r"_\g<0>", key).lower(): value for key, value in fields.items()}


def python_options(options):
    options = snake_case(options)
    for name in options.keys() & {"quotas", "policy"}:
        options[name] = snake_case(options[name])
    if "ops" in options:
        options["ops"] = [snake_case(op) for op in options["ops"]]
    return options
