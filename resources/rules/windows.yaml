# cmd, Git Bash and Windows itself.

- id: cmd-command-not-found
  class: runtime
  root_cause: runtime-resolution
  severity: 2
  environmental: true
  priority: 1
  group: missing
  needles: [internal or external command, 不是内部或外部命令, 不是內部或外部命令, 内部コマンドまたは]
  pattern: |-
    ^'(?P<key>[\w.+-]{1,60}?)(?:\.exe)?' (?:is not recognized as an internal|不是[内內]部或外部命令|は、内部コマンド)
  title: {en: "`{key}` is not on the PATH", zh: "PATH 中没有 `{key}`"}
  advice:
    en: Run it through the project's environment or package runner, or use a tool that is installed.
    zh: 通过项目的虚拟环境或包运行器调用它，或改用已安装的工具。
  remedies: [launcher, program, install, activate, variable PATH=]
  tell: title
  repair:
    where: machine
    change:
      en: "Make `{key}` reachable from the agent's shell: add its folder to PATH, or link it into a folder that is on PATH. If it belongs to one project, say in that project's AGENTS.md how to start it. If it is nowhere, ask the user."
      zh: "让智能体的 shell 能找到 `{key}`：把它所在的目录加入 PATH，或把它链接到 PATH 中的某个目录。如果它只属于某个项目，就在该项目的 AGENTS.md 中写明如何启动它。如果哪里都没有，请询问用户。"
    verify:
      en: "In a new session, `where.exe {key}` prints a path, or AGENTS.md gives a command that passes."
      zh: "在新会话中，`where.exe {key}` 能输出路径，或 AGENTS.md 给出的命令能通过。"
  examples:
    match:
      - command: npm run clean
        output: "'rm' is not recognized as an internal or external command,\noperable program or batch file."
        exit_code: 1
        key: rm
      - {command: mvn test, output: "'mvn' 不是内部或外部命令，也不是可运行的程序\n或批处理文件。", exit_code: 1, key: mvn}
    no_match:
      - {command: ./help, output: Type an internal or external command., exit_code: 1}

- id: cmd-variable-prefix
  class: shell
  root_cause: shell-dialect
  severity: 2
  environmental: true
  priority: 3
  needles: [internal or external command, 不是内部或外部命令]
  pattern: |-
    ^'(?-i:[A-Z]+_[A-Z_]+|CI|PORT|DEBUG|PYTHONPATH)' (?:is not recognized as an internal|不是内部或外部命令)
  title:
    en: cmd does not understand `NAME=value command`
    zh: cmd 不支持 `NAME=value 命令` 的写法
  advice:
    en: Write `set "NAME=value" && command`; in package.json use `cross-env`.
    zh: 写成 `set "NAME=value" && 命令`；在 package.json 中使用 `cross-env`。
  tell: advice
  examples:
    match:
      - command: npm start
        output: "> NODE_ENV=production node app.js\n\n'NODE_ENV' is not recognized as an internal or external command,"
        exit_code: 1
    no_match:
      - {command: jest, output: "'jest' is not recognized as an internal or external command,", exit_code: 1}

- id: cmd-syntax
  verdict: suspect
  class: shell
  root_cause: shell-dialect
  severity: 1
  environmental: true
  needles:
    - syntax of the command
    - unexpected at this time
    - 命令语法不正确
    - 此时不应有
    - invalid switch
    - 无效开关
    - parameter format not correct
    - 参数格式不正确
  pattern: '^(?:The syntax of the command is incorrect|.{1,60} was unexpected at this time|命令语法不正确|此时不应有|Invalid switch - |无效开关|FIND: (?:Parameter format not correct|参数格式不正确))'
  title: {en: cmd and its tools reject Unix syntax, zh: cmd 及其工具不接受 Unix 语法}
  advice:
    en: Use backslashes, double quotes and `/x` switches; Windows' `find` is not Unix's.
    zh: 使用反斜杠、双引号和 `/x` 形式的开关；Windows 的 `find` 不是 Unix 的 `find`。
  examples:
    match:
      - {command: mkdir -p out/logs, output: The syntax of the command is incorrect., exit_code: 1}
    no_match:
      - {command: ./parse, output: token was unexpected, exit_code: 1}

- id: windows-glob-not-expanded
  class: shell
  root_cause: shell-dialect
  severity: 2
  environmental: true
  priority: 2
  needles: [os error 123, "errno 22]", winerror 123]
  pattern: |-
    \*.{0,300}\(os error 123\)|(?:\[Errno 22\] Invalid argument|\[WinError 123\].{1,200}): '[^'*]{0,200}\*
  title:
    en: Windows shells pass `*` to programs unexpanded
    zh: Windows 的 shell 不会为程序展开 `*`
  advice:
    en: Use the program's own glob option (`rg -g '*.py' dir`), or expand it with `Get-ChildItem`.
    zh: 使用程序自己的通配选项（`rg -g '*.py' 目录`），或用 `Get-ChildItem` 展开。
  tell: advice
  examples:
    match:
      - tool: pwsh
        command: rg todo src/*.py
        output: "rg: src/*.py: 文件名、目录名或卷标语法不正确。 (os error 123)"
        exit_code: 2
    no_match:
      - tool: pwsh
        command: python a.py
        output: "OSError: [Errno 22] Invalid argument: 'a?.txt'"
        exit_code: 1

- id: python-placeholder
  class: runtime
  root_cause: runtime-resolution
  severity: 3
  environmental: true
  priority: 4
  group: missing
  needles: [microsoft store]
  pattern: '^(?P<key>Python) was not found; run without arguments to install from the Microsoft Store'
  title:
    en: "{key} here is only the Microsoft Store's placeholder"
    zh: "这里的 {key} 只是 Microsoft Store 的占位程序"
  advice:
    en: Use `py -3`, or the full path of the project's interpreter.
    zh: 使用 `py -3`，或项目解释器的完整路径。
  remedies: [launcher, activate]
  tell: advice
  repair:
    where: machine
    change:
      en: "Put the real Python's folder before WindowsApps on PATH, or have the user switch off the Python entries under App execution aliases in Windows' settings."
      zh: "在 PATH 中把真正的 Python 目录放到 WindowsApps 之前，或请用户在 Windows 设置的“应用执行别名”中关闭 Python 的条目。"
    verify:
      en: "In a new session, `python --version` prints a version."
      zh: "在新会话中，`python --version` 能输出版本号。"
  examples:
    match:
      - tool: pwsh
        command: python3 a.py
        output: Python was not found; run without arguments to install from the Microsoft Store, or disable this shortcut from Settings > Manage App Execution Aliases.
        exit_code: 9009
        key: python
    no_match:
      - tool: pwsh
        command: winget search python
        output: Python 3.12  9NCVDN91XZQP  Microsoft Store
        exit_code: 0

- id: long-path
  class: runtime
  root_cause: path-length
  severity: 2
  environmental: true
  priority: 1
  needles: [too long, enametoolong, pathtoolong, 太长, 文件名过长, long path support]
  pattern: '(?:: |\] )File ?name too long|\bENAMETOOLONG\b|PathTooLongException|The filename or extension is too long|文件名或扩展名太长|文件名过长|does not have Windows Long Path support'
  title: {en: A path is longer than the system allows, zh: 路径超出了系统允许的长度}
  advice:
    en: Work in a shorter folder; for git on Windows set `core.longpaths true`.
    zh: 换到更短的目录中工作；Windows 上的 git 可设置 `core.longpaths true`。
  tell: advice
  examples:
    match:
      - command: git checkout main
        output: "error: unable to create file a/b/c.snap: Filename too long"
        exit_code: 1
    no_match:
      - {command: ruff check, output: "a.py:1:89: E501 Line too long (120 > 88)", exit_code: 1}

- id: file-in-use
  verdict: suspect
  class: runtime
  root_cause: resource-busy
  severity: 2
  environmental: true
  priority: 1
  needles: [used by another process, winerror 32, ebusy, 另一个程序正在使用, 正由另一进程使用, text file busy, lnk1168]
  pattern: 'being used by another process|\[WinError 32\]|\bEBUSY: resource busy|另一个程序正在使用此文件|正由另一进程使用|: Text file busy|error LNK1168'
  title: {en: A running program holds the file open, zh: 文件正被运行中的程序占用}
  advice:
    en: Stop the process that you started on it, or write to another name.
    zh: 先停止你启动的那个进程，或写入另一个文件名。
  remedies: [remove]
  examples:
    match:
      - command: python clean.py
        output: "PermissionError: [WinError 32] The process cannot access the file because it is being used by another process: 'app.db'"
        exit_code: 1
    no_match:
      - {command: ./status, output: worker is busy, exit_code: 1}

- id: windows-path-in-bash
  class: shell
  root_cause: shell-dialect
  severity: 2
  environmental: true
  priority: 3
  needles: [no such file or directory, command not found, "cd: too many arguments"]
  pattern: |-
    ^\S{1,200}: .{0,60}?(?-i:\b[A-Z]:)[a-z][\w.-]{3,200}'?: (?:No such file or directory|command not found)|cd: too many arguments
  command: '(?:^|\s)[a-z]:\\\w'
  title:
    en: bash drops the backslashes of a Windows path
    zh: bash 会吞掉 Windows 路径中的反斜杠
  advice:
    en: Write `C:/dir/file` with forward slashes, in quotes, and `cd` without `/d`.
    zh: 用正斜杠并加引号写成 `C:/dir/file`，`cd` 不要带 `/d`。
  tell: advice
  examples:
    match:
      - command: cd C:\work\shop
        output: "/usr/bin/bash: line 1: cd: C:workshop: No such file or directory"
        exit_code: 1
    no_match:
      - {command: cd shop, output: "bash: line 1: cd: shop: No such file or directory", exit_code: 1}

- id: cmdlet-in-bash
  class: shell
  root_cause: shell-dialect
  severity: 2
  environmental: true
  priority: 3
  needles: [command not found]
  pattern: ': (?-i:(?:Get|Set|New|Remove|Select|Test|Write|Copy|Move|Start|Stop|Invoke|Where|ForEach|Out)-[A-Z]\w+): command not found'
  title:
    en: The shell is bash, not PowerShell
    zh: 当前 shell 是 bash，不是 PowerShell
  advice:
    en: Use Unix commands, or wrap the line in `powershell -Command '...'`.
    zh: 使用 Unix 命令，或把整行放进 `powershell -Command '...'`。
  tell: advice
  examples:
    match:
      - command: Get-ChildItem src
        output: "/usr/bin/bash: line 1: Get-ChildItem: command not found"
        exit_code: 127
    no_match:
      - {command: get-pip, output: "bash: line 1: get-pip: command not found", exit_code: 127}

- id: unix-device-on-windows
  class: shell
  root_cause: shell-dialect
  severity: 2
  environmental: true
  priority: 3
  needles: [\dev\null]
  pattern: |-
    (?:Could not find a part of the path|未能找到路径) ?['“]\w:\\dev\\null
  title: {en: Windows has no /dev/null, zh: Windows 上没有 /dev/null}
  advice: {en: Redirect to `$null`., zh: 重定向到 `$null`。}
  tell: advice
  examples:
    match:
      - tool: pwsh
        command: git fetch 2>/dev/null
        output: 'out-file : Could not find a part of the path ''C:\dev\null''.'
        exit_code: 1
    no_match:
      - {tool: pwsh, command: 'ls C:\dev', output: 'C:\dev\nullable', exit_code: 0}

- id: windows-symlink-privilege
  class: runtime
  root_cause: permissions
  severity: 2
  environmental: true
  priority: 2
  needles: [winerror 1314, "permitted, symlink", os error 1314]
  pattern: '\[WinError 1314\]|EPERM: operation not permitted, symlink|\(os error 1314\)'
  title: {en: This account cannot create symbolic links, zh: 当前账户无法创建符号链接}
  advice:
    en: Use a junction or a copy, or ask the user to turn on Developer Mode.
    zh: 改用目录联接或复制，或请用户开启开发者模式。
  tell: advice
  needs_person: true
  examples:
    match:
      - command: python link.py
        output: "OSError: [WinError 1314] A required privilege is not held by the client: 'a' -> 'b'"
        exit_code: 1
    no_match:
      - command: node link.js
        output: "Error: EEXIST: file already exists, symlink 'a' -> 'b'"
        exit_code: 1

- id: script-is-not-a-program
  class: runtime
  root_cause: runtime-resolution
  severity: 2
  environmental: true
  priority: 2
  needles: [not a valid win32 application, 不是有效的 win32, 'error: spawn']
  pattern: |-
    %1 is not a valid Win32 application|%1 不是有效的 Win32|^Error: spawn(?:Sync)? (?:\S{1,200}\.(?:cmd|bat) )?EINVAL
  title:
    en: Windows cannot start a script as if it were a program
    zh: Windows 不能把脚本当作程序直接启动
  advice:
    en: Name the .cmd or .exe (`npm.cmd`), or go through its interpreter or a shell.
    zh: 写出 .cmd 或 .exe（如 `npm.cmd`），或通过解释器、shell 启动。
  tell: advice
  examples:
    match:
      - tool: pwsh
        command: Start-Process npm -ArgumentList start
        output: 'Start-Process : This command cannot be run due to the error: %1 is not a valid Win32 application.'
        exit_code: 1
    no_match:
      - tool: pwsh
        command: node a.js
        output: 'Error: spawn git ENOENT'
        exit_code: 1

- id: bash-is-wsl
  class: runtime
  root_cause: runtime-resolution
  severity: 2
  environmental: true
  priority: 4
  needles: [execvpe(, no installed distributions, 没有已安装的分发]
  pattern: |-
    execvpe\(/bin/bash\) failed|Subsystem for Linux has no installed distributions|子系统没有已安装的分发
  title:
    en: '`bash` here is WSL''s launcher, which has no Linux to run'
    zh: 这里的 `bash` 是 WSL 的启动器，而且没有可用的 Linux
  advice:
    en: Write the command in PowerShell, or call Git's bash.exe by its full path.
    zh: 改写成 PowerShell 命令，或用完整路径调用 Git 的 bash.exe。
  tell: advice
  examples:
    match:
      - tool: pwsh
        command: bash test.sh
        output: '<3>WSL (10 - Relay) ERROR: CreateProcessCommon:735: execvpe(/bin/bash) failed: No such file or directory'
        exit_code: 1
    no_match:
      - command: ./run
        output: execvpe(/bin/tool) failed
        exit_code: 1

- id: git-bash-rewrites-switches
  class: shell
  root_cause: shell-dialect
  severity: 2
  environmental: true
  priority: 3
  needles: [invalid argument/option, 无效参数/选项, program files/git/]
  pattern: |-
    (?:Invalid argument/option|无效参数/选项) - '[a-z]:/|(?:invalid|not found|no such).{0,80}Program Files/Git/(?!usr|mingw|bin|etc)\w
  title:
    en: Git Bash turns an argument that starts with `/` into a Windows path
    zh: Git Bash 会把以 `/` 开头的参数改写成 Windows 路径
  advice:
    en: Double the slash (`//F`), or prefix `MSYS_NO_PATHCONV=1`.
    zh: 把斜杠写两遍（`//F`），或加上前缀 `MSYS_NO_PATHCONV=1`。
  tell: advice
  examples:
    match:
      - command: taskkill /F /PID 42
        output: 'ERROR: Invalid argument/option - ''F:/''.'
        exit_code: 1
    no_match:
      - command: taskkill //X
        output: 'ERROR: Invalid argument/option - ''/X''.'
        exit_code: 1

- id: unix-only-python
  class: runtime
  root_cause: version-mismatch
  severity: 2
  environmental: true
  priority: 3
  needles: [no module named, has no attribute]
  pattern: |-
    No module named '(?:fcntl|termios|pwd|grp|resource|_curses)'|module '(?:os|signal|socket)' has no attribute '(?:fork|getuid|geteuid|setsid|killpg|SIGALRM|SIGKILL|SIGHUP|AF_UNIX)'
  title:
    en: The code uses a part of Python that Windows lacks
    zh: 代码用到了 Windows 上没有的 Python 功能
  advice:
    en: No package provides it; run that part under WSL.
    zh: 没有软件包能提供它；请在 WSL 中运行那一部分。
  tell: advice
  tell_after: 2
  examples:
    match:
      - tool: pwsh
        command: gunicorn app:app
        output: 'ModuleNotFoundError: No module named ''fcntl'''
        exit_code: 1
    no_match:
      - tool: pwsh
        command: python a.py
        output: 'ModuleNotFoundError: No module named ''resources'''
        exit_code: 1

- id: not-an-administrator
  class: runtime
  root_cause: permissions
  severity: 2
  environmental: true
  priority: 2
  needles: [requires elevation, 需要提升]
  pattern: |-
    requested operation requires elevation|请求的操作需要提升
  title:
    en: The command needs an administrator
    zh: 该命令需要管理员权限
  advice:
    en: Use a per-user alternative, or ask the user to run it.
    zh: 改用当前用户级别的做法，或请用户来运行。
  tell: title
  needs_person: true
  examples:
    match:
      - tool: pwsh
        command: netsh winhttp reset proxy
        output: The requested operation requires elevation (Run as administrator).
        exit_code: 1
    no_match:
      - tool: pwsh
        command: python dem.py
        output: 'ValueError: the model requires elevation data'
        exit_code: 1
