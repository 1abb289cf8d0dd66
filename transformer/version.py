"""The release's number, as in pyproject.toml. A checkout that is not installed knows it too."""

VERSION = "0.1.0"
