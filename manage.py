#!/usr/bin/env python
"""Django's own commands, such as `makemigrations`."""

from django.core.management import execute_from_command_line

from webapp import home, startup

if __name__ == "__main__":
    home.reserve(home.DATABASE)
    startup.load_django()
    execute_from_command_line()
