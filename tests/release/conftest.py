"""Suites too slow for every change. They have the fixtures of tests/cli, and can import the built Python package."""

from cli.conftest import ROOT, browser, program, run, shared  # noqa: F401
from python.conftest import PACKAGES  # noqa: F401
from release.js_builds import js_dist  # noqa: F401
