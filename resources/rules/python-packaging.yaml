# pip, uv, Poetry and conda.

- id: pip-externally-managed
  class: dependency
  root_cause: package-management
  severity: 2
  environmental: true
  priority: 3
  needles:
    - externally-managed-environment
    - no virtual environment found
    - could not find an activated virtualenv
  pattern: '^error: (?:externally-managed-environment|No virtual environment found|Could not find an activated virtualenv)'
  title:
    en: Packages cannot be installed into the system's Python
    zh: 不能把包安装到系统的 Python 中
  advice:
    en: "Install into a virtual environment: `python3 -m venv .venv`, then `.venv/bin/pip`."
    zh: 安装到虚拟环境：先 `python3 -m venv .venv`，再用 `.venv/bin/pip`。
  tell: advice
  repair:
    where: repository
    change:
      en: "Give the project a virtual environment in `.venv`, ignored by git, and name its interpreter in AGENTS.md."
      zh: "在 `.venv` 中为项目建立虚拟环境并让 git 忽略它，再在 AGENTS.md 中写明它的解释器。"
    verify:
      en: "In a new worktree, the commands that AGENTS.md gives pass in their order."
      zh: "在新的工作树中，AGENTS.md 给出的命令按顺序都能通过。"
  examples:
    match:
      - command: pip install rich
        output: "error: externally-managed-environment\n\n× This environment is externally managed"
        exit_code: 1
    no_match:
      - command: grep -r managed docs
        output: "docs/a.md: avoid the externally-managed-environment error"
        exit_code: 0

- id: venv-unavailable
  class: dependency
  root_cause: missing-dependency
  severity: 2
  environmental: true
  priority: 2
  needles: [ensurepip is not]
  pattern: 'virtual environment was not created successfully because ensurepip is not'
  title:
    en: This Python cannot create virtual environments
    zh: 这个 Python 无法创建虚拟环境
  advice:
    en: Use `uv venv` or `virtualenv`, or install the system's python3-venv package.
    zh: 使用 `uv venv` 或 `virtualenv`，或安装系统的 python3-venv 包。
  tell: advice
  examples:
    match:
      - command: python3 -m venv v
        output: "The virtual environment was not created successfully because ensurepip is not\navailable."
        exit_code: 1
    no_match:
      - {command: ./check, output: ensurepip is not needed, exit_code: 1}

- id: pip-no-such-version
  class: dependency
  root_cause: version-mismatch
  severity: 2
  priority: 1
  group: pip-package
  needles: [no matching distribution]
  pattern: '^\s{0,8}(?:ERROR: )?No matching distribution found for (?P<key>[\w.-]+)'
  title:
    en: pip finds no fitting release of `{key}`
    zh: pip 找不到合适的 `{key}` 版本
  advice:
    en: Check the name, and relax the pin to a release that exists for this Python.
    zh: 核对包名，并把版本放宽到当前 Python 可用的版本。
  tell: title
  tell_after: 2
  examples:
    match:
      - command: pip install -r requirements.txt
        output: "ERROR: Could not find a version that satisfies the requirement torch==1.4.0 (from versions: 2.2.0)\nERROR: No matching distribution found for torch==1.4.0"
        exit_code: 1
        key: torch
    no_match:
      - {command: pip install rich, output: "Requirement already satisfied: rich", exit_code: 0}

- id: pip-build-failed
  class: dependency
  root_cause: build-setup
  severity: 2
  priority: -1
  group: pip-package
  needles: [failed building wheel, failed to build, could not build wheels]
  pattern: |-
    ^\s{0,8}(?:ERROR: |× )?(?:Failed building wheel for|Could not build wheels for|Failed to build) [`']?(?!installable)(?P<key>[\w.-]+)(?:[`',=]| @|\s*$)
  unless: '^Successfully installed'
  command: '\b(?:pip[\d.]{0,5}|uv|poetry|pdm)\b'
  title:
    en: "`{key}` does not build from source here"
    zh: "`{key}` 无法在这里从源码构建"
  advice:
    en: Choose a release that has a wheel for this Python, or install the compiler and headers it needs.
    zh: 选择为当前 Python 提供了 wheel 的版本，或安装它需要的编译器和头文件。
  tell: title
  tell_after: 2
  examples:
    match:
      - command: pip install lxml==4.2
        output: "  ERROR: Failed building wheel for lxml\nFailed to build lxml"
        exit_code: 1
        key: lxml
    no_match:
      - {command: make, output: Failed to build docs, exit_code: 2}

- id: pip-metadata-failed
  class: dependency
  root_cause: build-setup
  severity: 2
  priority: -2
  needles: [metadata-generation-failed, did not run successfully, egg_info]
  pattern: '^error: metadata-generation-failed|^\s{0,4}× (?:Getting requirements to build|python setup\.py egg_info|Preparing metadata).{0,40} did not run successfully|Command errored out with exit status \d+: python setup\.py egg_info'
  unless: '^Successfully installed'
  title:
    en: A requirement's set-up script fails under this Python
    zh: 某个依赖的安装脚本在当前 Python 下失败
  advice:
    en: Relax that package's pin to a release with a wheel, or use the Python that it was made for.
    zh: 把该包放宽到提供 wheel 的版本，或使用它所支持的 Python。
  examples:
    match:
      - command: pip install -r requirements.txt
        output: "  × python setup.py egg_info did not run successfully.\nerror: metadata-generation-failed"
        exit_code: 1
    no_match:
      - {command: pip install ., output: "running egg_info\nSuccessfully installed shop-1.0", exit_code: 0}

- id: python-dependency-conflict
  class: dependency
  root_cause: version-mismatch
  severity: 2
  needles: [resolutionimpossible, no solution found when, version solving failed, unsatisfiableerror]
  pattern: '^ERROR: ResolutionImpossible|No solution found when resolving|version solving failed\.|UnsatisfiableError: '
  title: {en: The requested package versions conflict, zh: 所要求的包版本相互冲突}
  advice:
    en: Install from the project's lock file, or relax the pin that the message names.
    zh: 按项目的锁文件安装，或放宽报错中提到的版本限制。
  examples:
    match:
      - command: pip install -r requirements.txt
        output: "ERROR: ResolutionImpossible: for help visit the guide"
        exit_code: 1
    no_match:
      - command: pip install rich
        output: "ERROR: pip's dependency resolver does not currently take into account all the packages that are installed.\nSuccessfully installed rich-14.0.0"
        exit_code: 0

- id: python-version-unsupported
  class: runtime
  root_cause: version-mismatch
  severity: 2
  environmental: true
  priority: 2
  needles: [requires a different python, not supported by the project, is not allowed by the project]
  pattern: |-
    ^ERROR: Package '[\w.-]+' requires a different Python|Python version .{1,40}is not (?:supported|allowed) by the project
  title:
    en: This Python version is outside what the package supports
    zh: 当前 Python 版本不在该包支持的范围内
  advice:
    en: Create the environment with a Python in the stated range.
    zh: 用范围内的 Python 版本创建环境。
  remedies: [launcher, activate]
  tell: title
  tell_after: 2
  repair:
    where: repository
    change:
      en: "Pin the project's Python in `.python-version`, and give the commands in AGENTS.md with that environment's interpreter. What works today: {fix}."
      zh: "在 `.python-version` 中固定项目的 Python 版本，并在 AGENTS.md 中用该环境的解释器给出命令。目前可行的做法：{fix}。"
    verify:
      en: "In a new worktree, the commands that AGENTS.md gives pass in their order."
      zh: "在新的工作树中，AGENTS.md 给出的命令按顺序都能通过。"
  examples:
    match:
      - command: pip install -e .
        output: "ERROR: Package 'shop' requires a different Python: 3.9.2 not in '>=3.11'"
        exit_code: 1
    no_match:
      - command: pip install numpy
        output: "Ignored the following versions that require a different python version: 2.3.0"
        exit_code: 0

- id: python-project-not-here
  verdict: suspect
  class: dependency
  root_cause: wrong-directory
  severity: 2
  needles:
    - could not open requirements file
    - nor 'pyproject.toml' found
    - does not appear to be a python project
    - pyproject.toml
  pattern: |-
    ^ERROR: (?:Could not open requirements file|.{0,300}(?:Neither 'setup\.py' nor 'pyproject\.toml' found|does not appear to be a Python project))|^Poetry could not find a pyproject\.toml|^error: No `pyproject\.toml` found
  title:
    en: An install has failed here in a folder without the Python project's files
    zh: 安装曾在没有 Python 项目文件的目录中运行而失败
  advice:
    en: Find where the project declares its dependencies, and install from there.
    zh: 找到项目声明依赖的位置，并从那里安装。
  remedies: [folder]
  examples:
    match:
      - command: pip install -r requirements.txt
        output: "ERROR: Could not open requirements file: [Errno 2] No such file or directory: 'requirements.txt'"
        exit_code: 1
    no_match:
      - {command: ruff check, output: "warning: pyproject.toml has a deprecated key", exit_code: 1}

- id: conda-not-initialised
  class: shell
  root_cause: missing-configuration
  severity: 2
  environmental: true
  priority: 2
  needles: [conda init, conda activate]
  pattern: |-
    Run 'conda init' before 'conda activate'|shell has not been properly configured to use 'conda activate'
  title:
    en: "`conda activate` does not work in this shell"
    zh: 这个 shell 中无法使用 `conda activate`
  advice:
    en: Use `conda run -n ENV command`, or the environment's own python.
    zh: 使用 `conda run -n 环境名 命令`，或直接调用该环境的 python。
  tell: advice
  examples:
    match:
      - command: conda activate ml
        output: "CondaError: Run 'conda init' before 'conda activate'"
        exit_code: 1
    no_match:
      - {command: conda create -y -n ml, output: "#     $ conda activate ml", exit_code: 0}
