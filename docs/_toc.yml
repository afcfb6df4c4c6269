root: README
subtrees:
  - caption: Tutorials
    entries:
      - file: docs/tutorials/train
      - file: docs/tutorials/bot
      - file: docs/tutorials/web
  - caption: Guides
    entries:
      - file: docs/environments
      - file: docs/training
      - file: docs/own-code
      - file: docs/strategies
      - file: docs/benchmark
      - file: docs/language-models
      - file: docs/search
      - file: docs/game-theory
      - file: docs/playing
      - file: docs/web
      - file: docs/apps
      - file: docs/service
      - file: docs/ecosystem
  - caption: Games
    entries:
      - file: docs/poison
      - file: docs/parks
      - file: docs/card-files
      - file: docs/champions
  - caption: Notebooks
    entries:
      - glob: notebooks/*
  - caption: Reference
    entries:
      - file: docs/api
      - file: docs/signatures
      - file: docs/speed
      - file: docs/architecture
      - file: CONTRIBUTING
      - file: CHANGELOG
