# A program that is absent, cannot start, or is called wrongly.

- id: command-not-found
  class: runtime
  root_cause: runtime-resolution
  severity: 2
  environmental: true
  priority: 1
  group: missing
  needles: [not found, 未找到命令, 找不到命令]
  pattern: '^(?!\S{0,200}/\.(?:\w{1,5}_?(?:rc|profile|env)|profile):)(?:\S{1,200}: )?(?:line \d+: |第 ?\d+ ?行[:：] ?|行 \d+: |\d+: )?(?:(?:eval|exec): )?(?P<key>[a-z_][\w.+-]{0,60})[:：] ?(?:command not found|未找到命令|找不到命令)\s*$|^\S{1,200}: (?:line )?\d+: (?:(?:eval|exec): )?(?P<key2>[a-z_][\w.+-]{0,60}): not found\s*$|^(?:\S{0,200}/)?(?:a|da)?sh: (?P<key3>[a-z_][\w.+-]{0,60}): not found\s*$'
  title: {en: "`{key}` is not on the PATH", zh: "PATH 中没有 `{key}`"}
  advice:
    en: Run it through the project's environment or package runner, or use a tool that is installed.
    zh: 通过项目的虚拟环境或包运行器调用它，或改用已安装的工具。
  remedies: [launcher, program, install, activate, variable PATH=]
  tell: title
  repair: &command-not-found
    where: machine
    change:
      en: "Make `{key}` reachable from the agent's shell: add its folder to PATH, or link it into a folder that is on PATH. If it belongs to one project, say in that project's AGENTS.md how to start it. If it is nowhere, ask the user."
      zh: "让智能体的 shell 能找到 `{key}`：把它所在的目录加入 PATH，或把它链接到 PATH 中的某个目录。如果它只属于某个项目，就在该项目的 AGENTS.md 中写明如何启动它。如果哪里都没有，请询问用户。"
    verify:
      en: "In a new session, `command -v {key}` prints a path, or AGENTS.md gives a command that passes."
      zh: "在新会话中，`command -v {key}` 能输出路径，或 AGENTS.md 给出的命令能通过。"
  examples:
    match:
      - {command: pytest -q, output: "bash: line 1: pytest: command not found", exit_code: 127, key: pytest}
      - {command: ./build.sh, output: "./build.sh: 3: protoc: not found", exit_code: 127, key: protoc}
      - {command: fd todo, output: "bash: 行 1: fd: 未找到命令", exit_code: 127, key: fd}
      - {command: tree, output: "/bin/sh: tree: not found", exit_code: 127, key: tree}
    no_match:
      - {command: bash -i a.sh, output: "/home/dev/.bashrc: line 9: starship: command not found", exit_code: 1}
      - {command: ./lookup bob, output: "lookup: bob: not found", exit_code: 1}
      - command: grep -rn found docs
        output: "docs/faq.md:3:If you see pytest: command not found, install it."
        exit_code: 0

- id: zsh-command-not-found
  class: runtime
  root_cause: runtime-resolution
  severity: 2
  environmental: true
  priority: 1
  group: missing
  needles: ["command not found: ", "fish: unknown command"]
  pattern: '^\S{1,200} command not found: (?P<key>[a-z_][\w.+-]{0,60})\s*$|^fish: Unknown command: (?P<key2>[\w.+-]{1,60})'
  title: {en: "`{key}` is not on the PATH", zh: "PATH 中没有 `{key}`"}
  advice:
    en: Run it through the project's environment or package runner, or use a tool that is installed.
    zh: 通过项目的虚拟环境或包运行器调用它，或改用已安装的工具。
  remedies: [launcher, program, install, activate, variable PATH=]
  tell: title
  repair: *command-not-found
  examples:
    match:
      - {command: python a.py, output: "zsh:1: command not found: python", exit_code: 127, key: python}
      - {command: pnpm i, output: "(eval):1: command not found: pnpm", exit_code: 127, key: pnpm}
    no_match:
      - {command: ./bot.py, output: "reply was command not found: help", exit_code: 1}

- id: launched-program-missing
  class: runtime
  root_cause: runtime-resolution
  severity: 2
  environmental: true
  priority: 1
  group: missing
  needles:
    - no such file or directory
    - command not found
    - "error: spawn"
    - failed to spawn
    - executable file not found
  pattern: |-
    ^(?:/usr/bin/)?(?:env|xargs|g?make(?:\[\d+\])?|(?:timeout|nohup): failed to run command):? ['‘"]?(?!(?:GNU)?makefile)(?P<key>[a-z][\w+-]{0,60}(?:\.\d+)?)['’"]?: (?:No such file or directory|Command not found)|(?:^Error: spawn(?:Sync)? (?=\S+ ENOENT)|^error: Failed to spawn: `)(?P<key2>[a-z][\w.+-]{0,60})|exec: \\?"(?P<key3>[\w.+-]{1,60})\\?": executable file not found
  title: {en: "`{key}` is not on the PATH", zh: "PATH 中没有 `{key}`"}
  advice:
    en: Run it through the project's environment or package runner, or use a tool that is installed.
    zh: 通过项目的虚拟环境或包运行器调用它，或改用已安装的工具。
  remedies: [launcher, program, install, activate, variable PATH=]
  tell: title
  repair: *command-not-found
  examples:
    match:
      - command: ./run.py
        output: "/usr/bin/env: ‘python’: No such file or directory"
        exit_code: 127
        key: python
      - command: make lint
        output: "ruff check .\nmake: ruff: No such file or directory\nmake: *** [Makefile:2: lint] Error 127"
        exit_code: 2
        key: ruff
      - {command: node build.js, output: "Error: spawn protoc ENOENT", exit_code: 1, key: protoc}
      - command: go generate
        output: 'main.go:2: running "stringer": exec: "stringer": executable file not found in $PATH'
        exit_code: 1
        key: stringer
    no_match:
      - {command: cat notes, output: "cat: notes: No such file or directory", exit_code: 1}
      - command: cmake --build build
        output: 'gmake: Makefile: No such file or directory'
        exit_code: 2

- id: subprocess-program-missing
  class: runtime
  root_cause: runtime-resolution
  severity: 2
  environmental: true
  group: missing
  needles: [_execute_child]
  pattern: |-
    ^(?:E\s+)?FileNotFoundError: \[Errno 2\] No such file or directory: '(?P<key>[\w+-]{1,60})'
  title: {en: "`{key}` is not on the PATH", zh: "PATH 中没有 `{key}`"}
  advice:
    en: Run it through the project's environment or package runner, or use a tool that is installed.
    zh: 通过项目的虚拟环境或包运行器调用它，或改用已安装的工具。
  remedies: [launcher, program, install, activate, variable PATH=]
  tell: title
  repair: *command-not-found
  examples:
    match:
      - command: python3 clip.py
        output: "  File \"/usr/lib/python3.11/subprocess.py\", line 1901, in _execute_child\nFileNotFoundError: [Errno 2] No such file or directory: 'ffmpeg'"
        exit_code: 1
        key: ffmpeg
    no_match:
      - command: python3 clip.py
        output: "FileNotFoundError: [Errno 2] No such file or directory: 'clips'"
        exit_code: 1

- id: version-manager-shim
  class: runtime
  root_cause: runtime-resolution
  severity: 2
  environmental: true
  priority: 2
  group: missing
  needles: ["pyenv: ", "rbenv: ", no version is set for, no preset version]
  pattern: '^(?:pyenv|rbenv): (?P<key>[\w.+-]{1,60}): command not found|^(?:mise ERROR )?No (?:version is set for (?:command|shim:)|preset version installed for command) (?P<key2>[\w.+-]{1,60})'
  title:
    en: The version manager has no `{key}` in the selected version
    zh: 版本管理器当前选中的版本里没有 `{key}`
  advice:
    en: Select an installed version that has it, or use the project's environment.
    zh: 选择一个带有该命令的已安装版本，或使用项目的环境。
  remedies: [launcher, program, install, activate, variable PATH=]
  tell: title
  repair:
    where: repository
    change:
      en: "Pin a version that has `{key}` in the project's version file (`.tool-versions`, `.python-version`, `mise.toml`)."
      zh: "在项目的版本文件（`.tool-versions`、`.python-version`、`mise.toml`）中固定一个带有 `{key}` 的版本。"
    verify:
      en: "In a new session, the failing call passes as it is."
      zh: "在新会话中，原先失败的调用不加改动即可通过。"
  examples:
    match:
      - command: tox
        output: "pyenv: tox: command not found\n\nThe `tox' command exists in these Python versions:\n  3.11.9"
        exit_code: 127
        key: tox
    no_match:
      - {command: pyenv versions, output: "pyenv: no such command `version-list'", exit_code: 1}

- id: pinned-runtime-missing
  class: runtime
  root_cause: version-mismatch
  severity: 2
  environmental: true
  needles: [not installed, not yet installed, no interpreter found]
  pattern: |-
    ^(?:pyenv|rbenv): version `(?P<key>[\w.-]{1,40})' is not installed|^N/A: version "(?P<key2>[^" ]{1,40})[^"]{0,40}" is not yet installed|^error: toolchain '(?P<key3>[\w.-]{1,80})' is not installed|^error: No interpreter found for Python (?P<key4>\S{1,40})
  title:
    en: The pinned runtime version {key} is not installed
    zh: 项目指定的运行时版本 {key} 未安装
  advice:
    en: Install that version, or select an installed one for this command.
    zh: 安装该版本，或为这条命令选择一个已安装的版本。
  remedies: [install, activate, launcher, 'variable \w+_VERSION=']
  tell: title
  examples:
    match:
      - command: python a.py
        output: "pyenv: version `3.9.1' is not installed (set by /home/dev/shop/.python-version)"
        exit_code: 1
        key: 3.9.1
    no_match:
      - {command: ./setup.sh, output: "version 3.9.1 is not installed yet, skipping", exit_code: 1}

- id: program-path-missing
  verdict: suspect
  class: runtime
  root_cause: runtime-resolution
  severity: 2
  needles: [no such file or directory, ": not found", 没有那个文件或目录]
  pattern: '^\S{0,200}sh: (?:line \d+: |行 \d+: |\d+: )?(?P<key>[\w.~/-]{0,200}/[\w.-]{1,60}): (?:No such file or directory|not found|没有那个文件或目录)\s*$|^(?:zsh|\(eval\)):(?:source:|\.:)?(?:\d+:)? no such file or directory: (?P<key2>\S{1,200})'
  title:
    en: "`{key}` did not exist where it was tried"
    zh: 尝试运行时 `{key}` 并不存在
  advice:
    en: Check the working folder, and whether it must be built or set up first.
    zh: 检查工作目录，以及它是否需要先构建或初始化。
  remedies: [folder, launcher, program, build, generate, install]
  repair:
    where: repository
    change:
      en: "Say in AGENTS.md where `{key}` really is, or which step makes it, and correct whatever still names a path that is gone. What works today: {fix}."
      zh: "在 AGENTS.md 中写明 `{key}` 的实际位置或生成它的步骤，并更正仍指向旧路径的地方。目前可行的做法：{fix}。"
    verify:
      en: "In a new worktree, the commands that AGENTS.md gives pass in their order."
      zh: "在新的工作树中，AGENTS.md 给出的命令按顺序都能通过。"
  examples:
    match:
      - command: source venv/bin/activate && pytest
        output: "bash: line 1: venv/bin/activate: No such file or directory"
        exit_code: 1
        key: venv/bin/activate
      - command: ./gradlew test
        output: "zsh:1: no such file or directory: ./gradlew"
        exit_code: 127
        key: ./gradlew
    no_match:
      - {command: ls src/old, output: "ls: cannot access 'src/old': No such file or directory", exit_code: 2}

- id: not-executable
  class: runtime
  root_cause: permissions
  severity: 2
  priority: 2
  needles: [permission denied, 权限不够]
  pattern: '^(?:\S{0,200}sh: (?:line \d+: |行 \d+: |\d+: )?|g?make(?:\[\d+\])?: )(?:\.{1,2}/|(?=\w+/))(?:[\w.-]{1,60}/){0,8}(?P<key>[\w-]{1,60}(?:\.(?:sh|bash|py|pl|rb|[mc]?js|ts))?): (?:Permission denied|权限不够)|^(?:zsh|\(eval\)):(?:\d+:)? permission denied: \./(?:[\w.-]{1,60}/){0,8}(?P<key2>[\w.-]{1,60})'
  title: {en: "`{key}` is not executable", zh: "`{key}` 没有执行权限"}
  advice:
    en: Run it through its interpreter, or `chmod +x` it first.
    zh: 用对应的解释器运行它，或先执行 `chmod +x`。
  remedies: [permit, launcher]
  tell: advice
  repair:
    where: repository
    change:
      en: "Make `{key}` executable with `chmod +x`, and commit the mode."
      zh: "用 `chmod +x` 让 `{key}` 可执行，并提交这一权限。"
    verify:
      en: "`git ls-files -s` shows the mode 100755 for it."
      zh: "`git ls-files -s` 显示它的权限为 100755。"
  examples:
    match:
      - command: ./gradlew test
        output: "bash: line 1: ./gradlew: Permission denied"
        exit_code: 126
        key: gradlew
      - {command: ./bin/ci.sh, output: "zsh:1: permission denied: ./bin/ci.sh", exit_code: 126, key: ci.sh}
    no_match:
      - {command: echo a > /etc/motd, output: "bash: line 1: /etc/motd: Permission denied", exit_code: 1}
      - {command: echo a > out/a.txt, output: "bash: line 1: out/a.txt: Permission denied", exit_code: 1}

- id: bad-interpreter
  class: runtime
  root_cause: runtime-resolution
  severity: 2
  priority: 1
  key: program
  needles: [bad interpreter, required file not found]
  pattern: '^\S{1,200}:.{1,300}(?:bad interpreter: |cannot execute: required file not found)'
  title:
    en: The `#!` line of `{key}` names a missing interpreter, or ends in CRLF
    zh: "`{key}` 的 `#!` 行指向不存在的解释器，或以 CRLF 结尾"
  advice:
    en: Run it through its interpreter; convert it to LF, or recreate a moved virtual environment.
    zh: 用解释器直接运行；把它转为 LF，或重建被移动过的虚拟环境。
  remedies: [launcher]
  tell: title
  repair:
    where: repository
    change:
      en: "Start `{key}` with a `#!/usr/bin/env` line that names an installed interpreter, and save it with LF line ends."
      zh: "让 `{key}` 以 `#!/usr/bin/env` 行开头并指向已安装的解释器，且用 LF 换行保存。"
    verify:
      en: "In a new session, the failing call passes as it is."
      zh: "在新会话中，原先失败的调用不加改动即可通过。"
  examples:
    match:
      - command: ./a.sh
        output: "bash: line 1: ./a.sh: cannot execute: required file not found"
        exit_code: 127
    no_match:
      - {command: ./check, output: a required file not found in the archive, exit_code: 1}

- id: wrong-architecture
  class: runtime
  root_cause: version-mismatch
  severity: 2
  environmental: true
  needles: [exec format error, bad cpu type, incompatible architecture, no matching manifest for]
  pattern: '(?:^|: )exec format error|Bad CPU type in executable|mach-o file, but is an incompatible architecture|no matching manifest for \w+/'
  title:
    en: A program or image built for another processor or OS does not run here
    zh: 为其他处理器或系统构建的程序或镜像无法在这里运行
  advice:
    en: Rebuild or reinstall it for this platform; a script needs a `#!` line.
    zh: 为当前平台重新构建或安装；脚本需要 `#!` 行。
  examples:
    match:
      - command: ./bin/tool
        output: "bash: line 1: ./bin/tool: cannot execute binary file: Exec format error"
        exit_code: 126
    no_match:
      - {command: ./lint, output: 3 files have an exec format error tag, exit_code: 1}

- id: silent-crash
  verdict: suspect
  class: runtime
  root_cause: restricted-token
  severity: 2
  environmental: true
  needles: [and no message]
  pattern: '^exit code (?P<key>32212\d{5}|-10737\d{5}) and no message$'
  title: {en: "Programs can crash here with exit code {key} and no output", zh: "这里的程序可能以退出码 {key} 崩溃，且没有任何输出"}
  advice:
    en: If unrelated programs crash alike, the cause is the sandbox or the system; tell the user.
    zh: 如果互不相关的程序都这样崩溃，原因在沙箱或系统；请告诉用户。
  tell: advice
  tell_after: 2
  examples:
    match:
      - {tool: pwsh, command: node --version, output: "", exit_code: 3221225794, key: "3221225794"}
    no_match:
      - {command: ./check, output: "exit code 3 and no message", exit_code: 3}

- id: shared-library-missing
  class: dependency
  root_cause: missing-dependency
  severity: 2
  environmental: true
  priority: 1
  needles: [cannot open shared object, library not loaded, dll load failed]
  pattern: '(?P<key>\blib[\w+.-]{1,60}?)\.so[\d.]{0,12}: cannot open shared object file|Library not loaded: (?:\S{0,200}/)?(?P<key2>[\w+-]{1,60})|DLL load failed while importing (?P<key3>\w+)'
  unless: 'Could not load dynamic library|Failed to load image Python extension'
  title:
    en: The shared library `{key}` cannot be loaded
    zh: 无法加载动态库 `{key}`
  advice:
    en: Install the package that provides it, or add its folder to the library path.
    zh: 安装提供它的软件包，或把它所在的目录加入动态库搜索路径。
  remedies: [install, 'variable (?:DY)?LD_LIBRARY_PATH=']
  tell: title
  examples:
    match:
      - command: ./app
        output: "./app: error while loading shared libraries: libcalc.so.1: cannot open shared object file: No such file or directory"
        exit_code: 127
        key: libcalc
      - command: python3 a.py
        output: "ImportError: libGL.so.1: cannot open shared object file: No such file or directory"
        exit_code: 1
        key: libGL
    no_match:
      - command: python3 train.py
        output: "W dso_loader.cc:64] Could not load dynamic library 'libcudart.so.11.0'; dlerror: libcudart.so.11.0: cannot open shared object file: No such file or directory"
        exit_code: 0

- id: system-library-too-old
  class: runtime
  root_cause: version-mismatch
  severity: 2
  environmental: true
  needles: [glibc, cxxabi]
  pattern: |-
    version [`'](?P<key>GLIBCXX|GLIBC|CXXABI)_[\d.]+' not found
  title:
    en: A binary needs a newer {key} than this system has
    zh: 程序需要比本系统更新的 {key}
  advice:
    en: Use an older release of it, or build it on this system.
    zh: 改用它的旧版本，或在本系统上重新构建。
  remedies: [install]
  tell: title
  examples:
    match:
      - command: ./tool
        output: "./tool: /lib/x86_64-linux-gnu/libc.so.6: version `GLIBC_2.38' not found (required by ./tool)"
        exit_code: 1
        key: GLIBC
    no_match:
      - {command: ldd --version, output: ldd (Debian GLIBC 2.36-9) 2.36, exit_code: 0}

- id: unknown-option
  verdict: suspect
  class: command
  root_cause: command-usage
  severity: 2
  priority: -3
  needles: [unrecognized, unrecognised, unknown, no such option, unexpected, bad option, "not defined: -", invalid, illegal option, "wasn't expected", 无法识别的选项, was replaced by, flag has been removed]
  pattern: |-
    (?:(?:unrecogni[sz]ed|unknown(?: or unexpected)?|unexpected|no such|bad|invalid) (?:command[- ]line )?(?:arguments?|options?|flags?|switch(?:es)?)|flag provided but not defined|found argument|无法识别的选项):? [`'‘“"]?(?P<key>--?[a-z][\w-]{0,60})|(?:^error: unknown (?:option|switch) `|unknown shorthand flag: '|^Unknown arguments?: |(?:illegal|invalid|unrecognized) option(?: --|:) '?|^\s{0,4}Option "(?=\S+ was replaced))(?P<key2>[a-z][\w-]{0,60})|`(?P<key3>--[\w-]{1,60})` flag has been removed
  command: '(?:^|\s)-[\w-]{0,60}{word}|\s{word}'  # and not a script or a settings file
  title:
    en: "`{program}` rejects the option `{key}`"
    zh: "`{program}` 不接受选项 `{key}`"
  advice:
    en: Take its options from its `--help`.
    zh: 以它的 `--help` 所列的选项为准。
  remedies: [drop]
  examples:
    match:
      - {command: git status --cached, output: "error: unknown option `cached'", exit_code: 129, key: --cached}
      - {command: ./mytool -z, output: "mytool: invalid option -- 'z'", exit_code: 2, key: -z}
      - {command: depot list -x, output: "Error: unknown shorthand flag: 'x' in -x", exit_code: 1, key: -x}
      - {command: depot list --raw, output: "Error: No such option: --raw", exit_code: 2, key: --raw}
      - {command: depot list --raw, output: "error: unknown option '--raw'", exit_code: 1, key: --raw}
      - {command: depot list --raw, output: "Unknown argument: raw", exit_code: 1, key: --raw}
      - {command: depot list --raw, output: 'Unknown switches "--raw"', exit_code: 1, key: --raw}
      - {command: depot list --raw, output: "Error: unknown or unexpected option: --raw", exit_code: 1, key: --raw}
      - {command: relay send -P a.md, output: "error: unexpected argument '-P' found", exit_code: 2, key: -P}
      - {command: node --foo a.js, output: "node: bad option: --foo", exit_code: 9, key: --foo}
      - command: python3 manage.py test --quiet
        output: "manage.py test: error: unrecognized arguments: --quiet"
        exit_code: 2
        key: --quiet
      - command: npx jest --testPathPattern a
        output: '  Option "testPathPattern" was replaced by "--testPathPatterns".'
        exit_code: 1
        key: --testPathPattern
    no_match:
      - {command: npm test, output: "error: unknown option '--raw'", exit_code: 1}
      - {command: python3 a.py, output: "ValueError: unknown option in section main", exit_code: 1}

- id: option-value-invalid
  verdict: suspect
  class: command
  root_cause: command-usage
  severity: 2
  priority: -3
  needles: [invalid argument, invalid value, invalid choice, is invalid]
  pattern: |-
    invalid (?:argument|value) ['"][^'"]{0,60}['"] for (?:flag )?['"]?(?:-\w, )?(?P<key>--?[a-z][\w-]{0,40})|argument (?:-\w/)?(?P<key2>--[\w-]{1,40}): invalid choice|Invalid value for '(?P<key3>--[\w-]{1,40})|option '(?:-\w, )?(?P<key4>--[\w-]{1,40})[^']{0,40}' argument .{1,60} is invalid
  title: {en: "`{program}` takes only certain values for `{key}`", zh: "`{program}` 的 `{key}` 只接受特定的值"}
  advice: {en: Take them from its `--help`., zh: 可用的值见它的 `--help`。}
  remedies: [drop, 'option {key}']
  examples:
    match:
      - {command: depot list --state all, output: 'invalid argument "all" for "--state" flag: valid values are {open|closed}', exit_code: 1, key: --state}
      - {command: depot list --color on, output: "error: invalid value 'on' for '--color <WHEN>'", exit_code: 2, key: --color}
      - {command: ./report --by day, output: "report: error: argument --by: invalid choice: 'day' (choose from 'week')", exit_code: 2, key: --by}
    no_match:
      - {command: ./report, output: "ValueError: invalid value 'x' for the total", exit_code: 1}

- id: too-many-arguments
  verdict: suspect
  class: command
  root_cause: command-usage
  severity: 2
  priority: -3
  key: program
  needles: [arg(s), too many arguments, unexpected, unrecognized arguments, was called with arguments, extra operand]
  pattern: |-
    ^(?:Error: )?accepts (?:at most )?\d+ arg\(s\), received [2-9]|^(?:error|fatal): too many arguments|^Error: Got unexpected extra argument|^error: unexpected argument '[^-]|: error: unrecognized arguments: [^-]|^ERROR: ".{1,80}" was called with arguments|^\w+: extra operand
  title: {en: "`{key}` refuses extra arguments", zh: "`{key}` 不接受多余的参数"}
  advice: {en: See in its `--help` how many it takes., zh: 在它的 `--help` 中查看它接受几个参数。}
  remedies: [drop]
  examples:
    match:
      - {command: gh pr diff 4 -- a.py, output: "accepts at most 1 arg(s), received 2", exit_code: 1}
      - {command: depot list all, output: "error: too many arguments for 'list'. Expected 0 arguments but got 1.", exit_code: 1}
      - {command: depot list all, output: "Error: Got unexpected extra argument (all)", exit_code: 2}
      - {command: ./report a b, output: "report: error: unrecognized arguments: b", exit_code: 2}
    no_match:
      - {command: go build, output: "./a.go:4:2: too many arguments in call to total", exit_code: 1}

- id: unknown-json-field
  verdict: suspect
  class: command
  root_cause: command-usage
  severity: 2
  needles: [unknown json field]
  pattern: '^Unknown JSON field: "(?P<key>\w{1,60})"'
  title: {en: "`{program}` has no JSON field `{key}`", zh: "`{program}` 没有 JSON 字段 `{key}`"}
  advice: {en: "`--json` with no value lists the fields that it has.", zh: "不带值的 `--json` 会列出可用的字段。"}
  remedies: [drop]
  examples:
    match:
      - {command: "gh pr view 4 --json title,threads", output: "Unknown JSON field: \"threads\"\nAvailable fields:\n  title", exit_code: 1, key: threads}
    no_match:
      - {command: go run ., output: 'json: unknown field "threads"', exit_code: 1}

- id: proxy-rewrites-command
  verdict: suspect
  class: command
  root_cause: command-usage
  severity: 2
  environmental: true
  priority: 1
  key: program
  needles: [unexpected argument]
  pattern: '^error: unexpected argument '
  also: '^Usage: rtk \w'
  title: {en: "`{key}` goes through the `rtk` proxy here, which rejects some of its usual options", zh: "这里的 `{key}` 经由 `rtk` 代理运行，它不接受某些常用选项"}
  advice: {en: "Use the harness's own tool for the job, or the form in the proxy's usage line.", zh: 改用当前工具自带的同类功能，或按代理给出的用法调用。}
  repair:
    where: harness
    change:
      en: "Ask the user to update `rtk`, or to exclude `{key}` from the commands that its hook rewrites."
      zh: "请用户更新 `rtk`，或把 `{key}` 从它的钩子会改写的命令中排除。"
    verify:
      en: "In a new session, the failing call passes as it is."
      zh: "在新会话中，原先失败的调用不加改动即可通过。"
  examples:
    match:
      - {command: find . -name a.py, output: "error: unexpected argument '-n' found\n\nUsage: rtk find [OPTIONS] <PATTERN> [PATH]", exit_code: 2}
    no_match:
      - {command: fd -q a, output: "error: unexpected argument '-q' found\n\nUsage: fd [OPTIONS]", exit_code: 2}

- id: other-flavour-of-tool
  class: command
  root_cause: command-usage
  severity: 2
  environmental: true
  needles:
    - "illegal option -- "
    - "invalid option -- "
    - unknown primary
    - unknown predicate
    - 不适用的选项
    - 无效的选项
    - 未知的断言
  pattern: |-
    ^(?:/usr/bin/)?(?:grep|sed|date|stat|cat|ls|du|cp|readlink|xargs|head|tail|ps|find|sort|base64|mktemp|tar|cut|uniq|diff)[:：] ?(?:(?:(?:illegal|invalid) option|不适用的选项|无效的选项) -- ['"]?(?P<key>\w)|(?:unknown predicate|未知的断言) ?[`'‘“"]?(?P<key2>-\w+=?)|(?P<key3>-\w+): unknown primary)
  title:
    en: "`{program}` here rejects the option `{key}`"
    zh: 这里的 `{program}` 不接受选项 `{key}`
  advice:
    en: "Use only POSIX options, each value as its own word: GNU, BSD and BusyBox tools differ."
    zh: 只用 POSIX 选项，并把取值写成单独的参数：GNU、BSD 和 BusyBox 的工具各不相同。
  tell: advice
  tell_after: 2
  examples:
    match:
      - {command: grep -P a b.txt, output: "grep: invalid option -- P", exit_code: 1, key: -P}
      - {command: find . -type=f, output: "find: unknown predicate `-type=f'", exit_code: 1, key: -type=}
    no_match:
      - {command: ./mytool -z, output: "mytool: invalid option -- 'z'", exit_code: 2}

- id: bsd-sed-in-place
  class: command
  root_cause: command-usage
  severity: 2
  environmental: true
  priority: 1
  needles: ['sed: 1: "']
  pattern: '^sed: 1: ".{1,100}": (?:invalid command code|undefined label|extra characters|command \w expects|unterminated substitute)'
  command: |-
    \bsed\s+(?:-[a-z]\s+)?-i\s+(?!''|"")
  title: {en: BSD `sed -i` needs a backup suffix, zh: BSD 的 `sed -i` 需要备份后缀}
  advice:
    en: Write `sed -i '' ...`, or use the edit tool.
    zh: 写成 `sed -i '' ...`，或使用编辑工具。
  tell: advice
  examples:
    match:
      - command: sed -i 's/a/b/' ./app.py
        output: 'sed: 1: "./app.py": invalid command code .'
        exit_code: 1
    no_match:
      - command: sed 's/a/b' app.py
        output: 'sed: 1: "s/a/b": unterminated substitute in regular expression'
        exit_code: 1

- id: gnu-sed-in-place
  class: command
  root_cause: command-usage
  severity: 2
  environmental: true
  priority: 1
  needles: ["sed: can't read"]
  pattern: |-
    ^sed: can't read .{0,400}: No such file
  command: |-
    \bsed\s+-i\s+(?:''|"")\s
  title:
    en: GNU `sed -i` takes no separate suffix
    zh: GNU 的 `sed -i` 不接受单独的后缀参数
  advice:
    en: Write `sed -i ...` without the empty string.
    zh: 写成 `sed -i ...`，去掉空字符串。
  tell: advice
  examples:
    match:
      - command: sed -i '' s/a/b/ f
        output: "sed: can't read s/a/b/: No such file or directory"
        exit_code: 2
    no_match:
      - {command: sed -i s/a/b/ f, output: "sed: can't read f: No such file or directory", exit_code: 2}

- id: search-pattern-invalid
  verdict: suspect
  class: command
  root_cause: command-usage
  severity: 1
  key: program
  needles:
    - regex parse error
    - "grep: unmatched"
    - "grep: invalid"
    - not a valid regular expression
    - is not allowed in a regex
    - unrecognized file type
    - not supported
  pattern: |-
    (?:^|rg: )(?:regex parse error|the literal .{1,8} is not allowed in a regex|unrecognized file type)|^error: (?:look-around|backreferences).{0,60} not supported|^grep: (?:Unmatched|Invalid (?:range|regular|preceding))|^Select-String ?: .{1,300}not a valid regular expression
  tools: [shell, grep]
  title:
    en: "`{key}` rejects some patterns and file types that other search tools take"
    zh: "`{key}` 不接受某些在其他搜索工具中可用的模式和文件类型"
  advice:
    en: In `rg`, use `-F` for literal text, `-U` for `\n`, `-P` for look-around, and `-g` to pick files.
    zh: 在 `rg` 中，纯文本用 `-F`，`\n` 用 `-U`，环视用 `-P`，选择文件用 `-g`。
  examples:
    match:
      - command: rg 'a('
        output: "rg: regex parse error:\n    (?:a()\n    ^\nerror: unclosed group"
        exit_code: 2
      - tool: grep
        command: '{"pattern": "total("}'
        output: "grep pattern rejected by ripgrep: rg: regex parse error:\n    (?:total()"
        is_error: true
    no_match:
      - {command: grep -r total ., output: "grep: ./a.bin: binary file matches", exit_code: 0}

- id: search-pattern-like-option
  verdict: suspect
  class: command
  root_cause: command-usage
  severity: 1
  key: program
  needles: [unrecognized, invalid option]
  pattern: '^(?:rg|u?grep): (?:unrecognized (?:flag|option)|invalid option)'
  command: |-
    \b(?:rg|grep)(?: -\w{1,8}){0,6} ['"]-
  title: {en: "`{key}` takes a pattern that starts with `-` for an option", zh: "`{key}` 会把以 `-` 开头的模式当作选项"}
  advice: {en: Put `-e` before such a pattern., zh: 在这样的模式前加上 `-e`。}
  remedies: [option -e]
  tell: advice
  tell_after: 2
  examples:
    match:
      - {command: rg -n "--raw" src, output: "rg: unrecognized flag --raw", exit_code: 2}
    no_match:
      - {command: rg --raw "total" src, output: "rg: unrecognized flag --raw", exit_code: 2}

- id: unknown-subcommand
  verdict: suspect
  class: command
  root_cause: command-usage
  severity: 2
  needles: [is not a, no such, unknown command, unknown subcommand, invalid choice, unrecognized subcommand, unrecognized command, could not find command, know how to build task, no task]
  pattern: |-
    ^(?:git|docker): '(?P<key>[\w-]{1,40})' is not a (?:git|docker) command|^(?:\w+: )?(?:error: )?(?:no such|unknown|unrecognized|could not find) (?:sub)?command:? (?:docker |[`'"]|(?=[\w:-]+$))(?P<key2>\w[\w:-]{0,40})|error: argument (?!-)[\w{},<>-]{1,200}: invalid choice: '(?P<key3>[\w-]{1,40})|^(?:don't know how to build task '|mise ERROR no task )(?P<key4>[\w:-]{1,40})|^npm (?:error|ERR!) (?P<key5>[\w-]{1,40}) is not a valid \w+ command
  command: '{word}'
  title: {en: "`{program}` has no subcommand `{key}`", zh: "`{program}` 没有子命令 `{key}`"}
  advice:
    en: Take its subcommands from its `--help`.
    zh: 以它的 `--help` 所列的子命令为准。
  remedies: [program, install]
  examples:
    match:
      - {command: depot sync, output: 'Error: unknown command "sync" for "depot"', exit_code: 1, key: sync}
      - {command: depot sync, output: "error: unknown command 'sync'", exit_code: 1, key: sync}
      - {command: depot sync, output: "Error: No such command 'sync'.", exit_code: 2, key: sync}
      - {command: depot sync, output: "Unknown command: sync", exit_code: 1, key: sync}
      - command: cargo nextest run
        output: "error: no such command: `nextest`"
        exit_code: 101
        key: nextest
      - command: git lfs pull
        output: "git: 'lfs' is not a git command. See 'git --help'."
        exit_code: 1
        key: lfs
      - {command: uv test, output: "error: unrecognized subcommand 'test'", exit_code: 2, key: test}
      - {command: "thor db:seed", output: 'Could not find command "db:seed".', exit_code: 1, key: "db:seed"}
    no_match:
      - {command: ./bot, output: got an unknown command from the queue, exit_code: 1}

- id: environment-variable-unset
  verdict: suspect
  class: runtime
  root_cause: missing-configuration
  severity: 2
  group: variable
  needles: [unbound variable, not set, must be set, environment variable, env var, compile time]
  pattern: |-
    (?-i:\b(?P<key>[A-Z][A-Z0-9]{0,30}_[A-Z0-9_]{1,40}))[`'"]?(?:: unbound variable|: parameter (?:null or )?not set|(?: environment variable)? (?:is not set|must be set|not set))|(?:(?:missing|required|set the) (?:environment variable|env var)|environment variable not found):? [`'"]?(?-i:(?P<key2>[A-Z][A-Z0-9_]{2,60}))\b|environment variable `(?P<key3>\w+)` not defined at compile time
  unless: '^\W{0,3}warn(?:ing)?\b.{0,200}not set'
  title: {en: "The variable `{key}` is not set", zh: "环境变量 `{key}` 未设置"}
  advice:
    en: Set it in the same call, or load the project's env file; ask the user for a secret.
    zh: 在同一次调用中设置它，或加载项目的环境文件；密钥请向用户索取。
  remedies: ['variable {key} ?=', activate, launcher, option --env-file]
  examples:
    match:
      - command: ./deploy.sh
        output: "./deploy.sh: line 3: API_URL: unbound variable"
        exit_code: 1
        key: API_URL
      - command: npx prisma migrate dev
        output: "error: Environment variable not found: DATABASE_URL."
        exit_code: 1
        key: DATABASE_URL
      - command: cargo build
        output: 'error: environment variable `TALLY_REGION` not defined at compile time'
        exit_code: 101
        key: TALLY_REGION
    no_match:
      - {command: ./a.sh, output: "./a.sh: line 3: count: unbound variable", exit_code: 1}

- id: cd-failed
  verdict: suspect
  class: shell
  root_cause: wrong-directory
  severity: 1
  priority: 1
  needles: ["cd:", set-location]
  pattern: |-
    ^\S{1,200}: (?:line \d+: |行 \d+: |\d+: )?cd: (?:can't cd to (?P<key2>\S{1,200})|(?P<key>.{1,200}): (?:No such file or directory|没有那个文件或目录))|^\S{1,20}:cd:\d+: no such file or directory: (?P<key3>.{1,200})|^Set-Location ?: Cannot find path '(?P<key4>[^']{1,200})'
  title:
    en: "`cd {key}` has failed: there was no such folder from where the shell stood"
    zh: "`cd {key}` 曾经失败：从 shell 当时所在的位置找不到该目录"
  advice:
    en: Use an absolute path, and join the next command with `&&` so that it stops on failure.
    zh: 使用绝对路径，并用 `&&` 连接后续命令，使其在失败时停止。
  examples:
    match:
      - command: cd web && npm test
        output: "bash: line 1: cd: web: No such file or directory"
        exit_code: 1
        key: web
    no_match:
      - {command: ls web, output: "ls: cannot access 'web': No such file or directory", exit_code: 2}

- id: shell-left-elsewhere
  class: shell
  root_cause: wrong-directory
  severity: 2
  priority: 3
  misplaced: true
  needles: [no such file, did not match any file, not found, cannot find path, does not exist, working tree, "can't cd", 没有那个文件或目录]
  title:
    en: The shell is often not in the folder that a relative path assumes, since an earlier `cd` can last
    zh: 之前的 `cd` 可能仍然生效，shell 常常不在相对路径所假定的目录
  advice:
    en: Start each command that uses one with `cd` to the absolute path of the folder it needs.
    zh: 凡是使用相对路径的命令，都先 `cd` 到所需目录的绝对路径。
  pattern: "no such file or directory|did not match any file|(?:file or )?directory not found|cannot find path|does not exist|path not in the working tree|can't cd to|没有那个文件或目录"
  tell: advice
  repair:
    where: harness
    change:
      en: "Have the harness start every command in the project's root. In Claude Code, put `CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR=1` under `env` in its settings.json. Elsewhere, say in the user's instruction file that a `cd` belongs in a subshell."
      zh: "让智能体工具的每条命令都从项目根目录开始。在 Claude Code 中，把 `CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR=1` 写入 settings.json 的 `env`。在其他工具中，在用户的指令文件里写明 `cd` 应放在子 shell 中。"
    verify:
      en: "In a new session, after a call that enters a subfolder, `pwd` in the next call prints the root."
      zh: "在新会话中，某次调用进入子目录后，下一次调用里的 `pwd` 输出根目录。"
  examples:
    match:
      - {command: cd web && npm test, cwd: /shop/web, root: /shop, output: "bash: line 1: cd: web: No such file or directory", exit_code: 1}
      - {command: git add web/a.js, cwd: /shop/web, root: /shop, output: "fatal: pathspec 'web/a.js' did not match any files", exit_code: 128}
    no_match:
      - {command: cat a.js, cwd: /shop/web, root: /shop, output: "cat: a.js: No such file or directory", exit_code: 1}
      - {command: git add web/a.js, cwd: /shop, root: /shop, output: "fatal: pathspec 'web/a.js' did not match any files", exit_code: 128}

- id: option-required
  verdict: suspect
  class: command
  root_cause: command-usage
  severity: 2
  needles: [arguments are required, missing option, required option, required flag, missing required argument]
  pattern: |-
    (?:error: the following arguments are required: |^Error: Missing option '|^error: required option '(?:-\w, )?)(?P<key>--[a-z][\w-]{0,40})|(?:required flag\(s\) "|^Missing required arguments?: )(?P<key2>[a-z][\w-]{0,40})
  title: {en: "`{program}` needs the option `{key}`", zh: "`{program}` 需要选项 `{key}`"}
  advice: {en: See its `--help` for the value., zh: 取值见它的 `--help`。}
  remedies: ['option {key}']
  examples:
    match:
      - {command: ./report, output: "report: error: the following arguments are required: --month", exit_code: 2, key: --month}
    no_match:
      - {command: ./report, output: "report: error: the following arguments are required: file", exit_code: 2}

- id: needs-formatting
  verdict: suspect
  class: command
  root_cause: project-convention
  severity: 1
  priority: 2
  needles: [would reformat, would be reformatted, code style issues, formatter would have printed, could be sorted, "diff in /", not properly formatted, prettier/prettier]
  pattern: '^would reformat|^\d+ files? would be reformatted|Code style issues found in|Formatter would have printed|Import statements could be sorted|^Diff in /\S+(?::| at line )\d+|File is not properly formatted|\berror .{1,200} prettier/prettier$'
  command: '\A(?![\s\S]*(?:--check|(?:format|fmt)[:-]check))'  # that only asks whether it is formatted
  title: {en: The project's checks reject code that is not formatted, zh: 项目的检查不接受未格式化的代码}
  advice: {en: Run the project's formatter after editing and before linting or committing., zh: 修改之后、检查或提交之前，先运行项目的格式化工具。}
  remedies: [format]
  tell: advice
  tell_after: 2
  repair:
    where: repository
    change:
      en: "Have the formatter run before the check: add one script that formats and then checks, and give that one in AGENTS.md. CI keeps the plain check. What works today: {fix}."
      zh: "让格式化先于检查运行：加入一个先格式化再检查的脚本，并在 AGENTS.md 中给出它。CI 仍只做检查。目前可行的做法：{fix}。"
    verify:
      en: "With one line badly indented, the new script passes and leaves the line formatted."
      zh: "把某一行的缩进弄乱后，新脚本能通过，并把该行格式化好。"
  examples:
    match:
      - command: git commit -m "Add count"
        output: "[warn] src/a.ts\n[warn] Code style issues found in the above file. Run Prettier with --write to fix.\nhusky - pre-commit script failed (code 1)"
        exit_code: 1
      - {command: make lint, output: "would reformat app.py\n1 file would be reformatted.", exit_code: 2}
    no_match:
      - {command: black --check ., output: "would reformat app.py", exit_code: 1}
