# These use the tools that `make lint` installs.
repos:
  - repo: local
    hooks:
      - {id: ruff, name: ruff, entry: .venv/bin/ruff check --force-exclude, language: system, types: [python]}
      - {id: ruff-format, name: ruff format, entry: .venv/bin/ruff format --force-exclude, language: system, types: [python]}
      - {id: mypy, name: mypy, entry: .venv/bin/mypy, language: system, files: ^gpulint/, pass_filenames: false}
      - {id: rules, name: rule examples, entry: .venv/bin/gpulint test, language: system, files: ^rules/, pass_filenames: false}
