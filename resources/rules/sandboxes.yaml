# Sandboxes and permissions. The advice never goes around a denial.

- id: sandbox-denied
  class: sandbox
  root_cause: sandbox-boundary
  severity: 3
  environmental: true
  priority: 3
  tools: [any]
  needles:
    - file access denied under
    - read-only file system
    - 只读文件系统
    - failed in sandbox
    - sandbox(denied
    - "sandbox: deny"
  pattern: '^(?:Error: )?\[sandbox: file access denied|file access denied under [\w-]+ mode|(?:: |\] )(?:Read-only file system|只读文件系统)|failed in sandbox|Sandbox\(Denied'
  title: {en: Writing outside the workspace is denied, zh: 不允许写入工作区以外的位置}
  advice:
    en: Keep output, caches and temporary files inside the workspace, or ask for approval.
    zh: 把输出、缓存和临时文件放在工作区内，或申请批准。
  tell: advice
  examples:
    match:
      - command: echo x > /opt/x.txt
        output: "bash: line 1: /opt/x.txt: Read-only file system\n[sandbox: file access denied under workspace-write mode]"
        exit_code: 1
      - tool: edit
        command: '{"file_path": "/opt/x.txt"}'
        output: "Error: [sandbox: file access denied under workspace-write mode]"
        is_error: true
    no_match:
      - {command: ./mount-info, output: / is a read-only file system, exit_code: 0}

- id: dsh-home-write
  class: sandbox
  root_cause: sandbox-boundary
  severity: 3
  environmental: true
  priority: 4
  tools: [any]
  needles: [.dsh, .npmrc, .gitconfig]
  pattern: '^(?=.{0,400}(?:denied|not permitted|read-only file|EPERM|EROFS|拒绝访问|访问被拒绝)).{0,400}?[\\/](?P<key>\.dsh|\.npmrc|\.gitconfig)\b'
  unless: '^warning: unable to access'
  title:
    en: "`{key}` in the home folder cannot be written"
    zh: 无法写入主目录中的 `{key}`
  advice:
    en: Use a project-level setting or an environment variable, or ask the user to make the change.
    zh: 改用项目级配置或环境变量，或请用户来修改。
  tell: advice
  examples:
    match:
      - command: git config --global user.name Dev
        output: "error: could not lock config file /home/dev/.gitconfig: Read-only file system"
        exit_code: 255
        key: .gitconfig
    no_match:
      - command: git config --show-origin -l
        output: "file:/home/dev/.gitconfig\tuser.name=Dev"
        exit_code: 0

- id: npm-cache-denied
  class: sandbox
  root_cause: sandbox-boundary
  severity: 2
  environmental: true
  priority: 5
  needles: [_cacache, npm-cache, cache folder contains root-owned, .npm/_]
  pattern: '^npm (?:error|ERR!) .{0,400}(?:_cacache|npm-cache[\\/]_npx|\.npm/_npx|cache folder contains root-owned)'
  also: |-
    \b(?:EPERM|EACCES|EROFS)\b|Log files were not written
  title: {en: npm cannot write its cache, zh: npm 无法写入缓存目录}
  advice:
    en: "Point it at a writable folder: `--cache ./.npm-cache`."
    zh: 指定一个可写的目录：`--cache ./.npm-cache`。
  remedies: [option --cache, variable npm_config_cache=]
  tell: advice
  repair:
    where: harness
    change:
      en: "Give npm a cache that the sandbox may write: set `npm_config_cache` to a folder under the temporary folder, in the environment that the harness gives its shell."
      zh: "给 npm 一个沙箱可写的缓存：在智能体工具提供给 shell 的环境中，把 `npm_config_cache` 设为临时目录下的某个目录。"
    verify:
      en: "In a new sandboxed session, `npm cache verify` passes."
      zh: "在新的沙箱会话中，`npm cache verify` 能通过。"
  examples:
    match:
      - command: npm install
        output: "npm error code EROFS\nnpm error path /home/dev/.npm/_cacache/tmp/1a2b"
        exit_code: 226
      - command: npm install
        output: "npm error enoent ENOENT: no such file or directory, mkdir '/home/dev/.npm/_cacache'\nnpm error Log files were not written due to an error writing to the directory: /home/dev/.npm/_logs"
        exit_code: 254
    no_match:
      - command: npm test
        output: "npm error A complete log of this run can be found in: /home/dev/.npm/_logs/debug-0.log"
        exit_code: 1

- id: tool-cache-denied
  class: sandbox
  root_cause: sandbox-boundary
  severity: 2
  environmental: true
  priority: 4
  needles: [cache, .cargo, .gradle, .m2]
  pattern: |-
    ^(?=.{0,450}(?:permission denied|not permitted|read-only file|access is denied|拒绝访问)).{0,400}?[\\/](?:(?:\.cache|Caches|AppData\\Local)[\\/](?P<key>uv|go-build|pre-commit|huggingface|yarn|pnpm|deno)|\.(?P<key2>cargo|gradle|m2))[\\/`'":]
  unless: '^warning: [^\n]{0,300}(?:denied|read-only)'
  title:
    en: In a sandboxed session, the `{key}` cache in the home folder may not be writable
    zh: 在沙箱会话中，主目录下的 `{key}` 缓存可能无法写入
  advice:
    en: Move the cache into the workspace with its variable (`UV_CACHE_DIR`, `GOCACHE`, `CARGO_HOME`, `XDG_CACHE_HOME`).
    zh: 用对应的环境变量（`UV_CACHE_DIR`、`GOCACHE`、`CARGO_HOME`、`XDG_CACHE_HOME`）把缓存移到工作区内。
  remedies: ['variable \w*(?:CACHE|HOME)']
  tell: advice
  repair:
    where: harness
    change:
      en: "Give `{key}` a cache that the sandbox may write: set its variable (`UV_CACHE_DIR`, `GOCACHE`, `XDG_CACHE_HOME`) to a folder under the temporary folder, in the environment that the harness gives its shell. What works today: {fix}."
      zh: "给 `{key}` 一个沙箱可写的缓存：在智能体工具提供给 shell 的环境中，把它的变量（`UV_CACHE_DIR`、`GOCACHE`、`XDG_CACHE_HOME`）设为临时目录下的某个目录。目前可行的做法：{fix}。"
    verify:
      en: "In a new sandboxed session, the failing call passes with no variable before it."
      zh: "在新的沙箱会话中，原先失败的调用不加变量前缀即可通过。"
  examples:
    match:
      - command: go test ./...
        output: "failed to initialize build cache at /home/dev/.cache/go-build: mkdir /home/dev/.cache/go-build: read-only file system"
        exit_code: 1
        key: go-build
    no_match:
      - {command: go env GOCACHE, output: /home/dev/.cache/go-build, exit_code: 0}

- id: pip-locked
  class: sandbox
  root_cause: restricted-token
  severity: 3
  environmental: true
  priority: 5
  needles: [could not install packages due to]
  pattern: 'Could not install packages due to an (?:OS|Environment)Error: .{0,40}(?:denied|not permitted|read-only|拒绝访问|WinError 5\b)'
  title:
    en: pip may not write where it installs or unpacks
    zh: pip 无权写入安装或解压目录
  advice:
    en: Install into a virtual environment in the workspace, with the temporary folder there too.
    zh: 安装到工作区内的虚拟环境，并把临时目录也设在工作区内。
  tell: advice
  examples:
    match:
      - command: pip install rich
        output: 'ERROR: Could not install packages due to an OSError: [Errno 13] Permission denied: ''C:\\Temp\\pip-unpack-a1\\rich.whl'''
        exit_code: 1
    no_match:
      - command: pip install torch
        output: "ERROR: Could not install packages due to an OSError: [Errno 28] No space left on device"
        exit_code: 1

- id: mkdtemp-locked
  class: sandbox
  root_cause: restricted-token
  severity: 3
  environmental: true
  priority: 4
  needles: [mkdtemp, temporarydirectory, pytest-of-, no usable temporary directory]
  pattern: '^(?:E\s+)?PermissionError: .{0,300}[\\/](?:tmp\w{6,10}|pytest-of-\w+)\b|^Error: E(?:PERM|ACCES|ROFS): .{0,40}mkdtemp|No usable temporary directory found'
  title: {en: Private temporary folders cannot be used, zh: 无法使用私有的临时目录}
  advice:
    en: Make an ordinary folder in the workspace and use that (`TMPDIR`, `TEMP`, `--basetemp`).
    zh: 在工作区内建一个普通目录并使用它（`TMPDIR`、`TEMP`、`--basetemp`）。
  tell: advice
  examples:
    match:
      - command: python a.py
        output: "    folder = tempfile.mkdtemp()\nPermissionError: [WinError 5] Access is denied: 'C:\\\\Temp\\\\tmpa1b2c3d4'"
        exit_code: 1
    no_match:
      - command: python a.py
        output: "    folder = tempfile.mkdtemp(1)\nTypeError: can only concatenate str"
        exit_code: 1

- id: python-pipe
  class: sandbox
  root_cause: restricted-token
  severity: 3
  environmental: true
  priority: 4
  needles: [createpipe, createnamedpipe, _get_handles, semlock, windows_utils]
  pattern: '^(?:E\s+)?PermissionError: \[(?:WinError 5|Errno (?:1|13))\]'
  title:
    en: Python may not open pipes to a child process
    zh: Python 无权创建通往子进程的管道
  advice:
    en: Let the child inherit the output or write to a file, and run without worker processes.
    zh: 让子进程继承输出或写入文件，并且不要使用多进程。
  tell: advice
  examples:
    match:
      - command: python a.py
        output: "    c2pread, c2pwrite = _winapi.CreatePipe(None, 0)\nPermissionError: [WinError 5] 拒绝访问。"
        exit_code: 1
    no_match:
      - {command: python a.py, output: "PermissionError: [Errno 13] Permission denied: 'a.txt'", exit_code: 1}

- id: node-spawn-denied
  class: sandbox
  root_cause: restricted-token
  severity: 3
  environmental: true
  priority: 4
  needles: [eperm]
  pattern: '\bspawn(?:Sync)? (?:\S{1,200} )?EPERM\b'
  title:
    en: Node may not start child processes with pipes
    zh: Node 无权启动带管道的子进程
  advice:
    en: Run in one process (`node file.test.js`, `--runInBand`), or ask for approval.
    zh: 在单个进程中运行（`node file.test.js`、`--runInBand`），或申请批准。
  tell: advice
  examples:
    match:
      - {command: node --test, output: "Error: spawn EPERM", exit_code: 1}
    no_match:
      - {command: node a.js, output: "Error: kill EPERM", exit_code: 1}

- id: listening-denied
  class: sandbox
  root_cause: sandbox-boundary
  severity: 2
  environmental: true
  priority: 3
  needles:
    - listen eperm
    - listen eacces
    - 'bind: operation not'
    - 'bind: permission'
    - winerror 10013
    - 'socket: operation not'
    - 'socket: permission denied'
  pattern: '\blisten (?:EPERM|EACCES)\b|(?:bind|socket): (?:operation not permitted|permission denied)|\[WinError 10013\]'
  title:
    en: In a sandboxed session, listening on a port can be denied, so a test that starts a server fails
    zh: 在沙箱会话中，监听端口可能被拒绝，启动服务器的测试因此失败
  advice:
    en: If that happens, ask for approval to run it outside the sandbox.
    zh: 遇到这种情况，请申请在沙箱之外运行。
  tell: advice
  tell_after: 2
  repair:
    where: harness
    change:
      en: "Ask the user whether the harness's sandbox may listen on local ports. If not, say in AGENTS.md which tests start a server and so need approval."
      zh: "询问用户是否允许智能体工具的沙箱监听本地端口。如果不允许，就在 AGENTS.md 中写明哪些测试会启动服务器、因而需要批准。"
    verify:
      en: "In a new sandboxed session, those tests pass, or the agent asks before it runs them."
      zh: "在新的沙箱会话中，这些测试能通过，或智能体会在运行之前先询问。"
  examples:
    match:
      - command: npm run dev
        output: "Error: listen EPERM: operation not permitted 127.0.0.1:3000"
        exit_code: 1
    no_match:
      - command: npm run dev
        output: "Error: listen EADDRINUSE: address already in use :::3000"
        exit_code: 1

- id: sandbox-unavailable
  class: sandbox
  root_cause: sandbox-boundary
  severity: 3
  environmental: true
  priority: 5
  tools: [any]
  needles:
    - no sandbox backend
    - 'bwrap: '
    - sandbox_apply
    - no usable sandbox
    - without --no-sandbox
    - createprocessasuserw
  pattern: |-
    no sandbox backend is usable|^bwrap: .{0,200}(?:not permitted|denied|No permissions)|^sandbox-exec: sandbox_apply: |No usable sandbox!|Running as root without --no-sandbox|windows sandbox: .{0,80}CreateProcessAsUserW failed: 5\b
  title: {en: The sandbox cannot start on this machine, zh: 沙箱无法在这台机器上启动}
  advice: {en: Tell the user; a retry will fail the same way., zh: 告知用户；重试仍会失败。}
  tell: advice
  needs_person: true
  examples:
    match:
      - command: ls
        output: 'Error: sandbox mode "workspace-write" is requested but no sandbox backend is usable on this host'
        is_error: true
    no_match:
      - {command: which bwrap, output: /usr/bin/bwrap, exit_code: 0}

- id: needs-root
  class: sandbox
  root_cause: permissions
  severity: 2
  environmental: true
  priority: 2
  needles: ["sudo: ", are you root, must be run as root, superuser privilege, need to be root]
  pattern: '^sudo: (?:a (?:terminal|password) is required|no tty present|The "no new privileges")|^E: .{1,200}are you root\?|^(?:\w+: )?(?:error: )?(?:This (?:command|script) must be run as root|requested operation requires superuser privilege|You need to be root)'
  title:
    en: A command that needs root fails here, since the agent has no such rights
    zh: 需要 root 权限的命令在这里会失败，因为智能体没有该权限
  advice:
    en: Install into the project or the home folder, or ask the user to run it.
    zh: 安装到项目或主目录中，或请用户来运行。
  tell: title
  needs_person: true
  examples:
    match:
      - {command: sudo apt-get install jq, output: "sudo: a password is required", exit_code: 1}
    no_match:
      - {command: sudo ls, output: "sudo: unable to resolve host devbox", exit_code: 0}

- id: npm-global-denied
  class: dependency
  root_cause: permissions
  severity: 2
  environmental: true
  priority: 3
  needles: [eacces]
  pattern: |-
    ^npm (?:error|ERR!) .{0,20}EACCES: permission denied, \w+ '/(?:usr|opt)/
  title: {en: npm may not install globally, zh: npm 无权进行全局安装}
  advice:
    en: Run it with `npx` instead.
    zh: 改用 `npx` 运行。
  tell: advice
  examples:
    match:
      - command: npm i -g tsx
        output: "npm error Error: EACCES: permission denied, mkdir '/usr/lib/node_modules/tsx'"
        exit_code: 243
    no_match:
      - {command: node a.js, output: "Error: EACCES: permission denied, open 'a.txt'", exit_code: 1}

- id: permission-denied
  verdict: suspect
  class: sandbox
  root_cause: permissions
  severity: 2
  priority: -2
  key: program
  needles: [permission denied, operation not permitted, is denied, 拒绝访问, 访问被拒绝, 权限不够]
  pattern: '(?:: |\] )(?:Permission denied|Operation not permitted|Access is denied|拒绝访问|权限不够)|^Access is denied|Access to the path .{1,300} is denied|的访问被拒绝|^拒绝访问'
  unless: '^(?:find|du|grep|rg): [^\n]{1,300}(?:denied|not permitted)|permission denied: ?$'
  title:
    en: "`{key}` has been denied access to a path here"
    zh: "`{key}` 在这里曾被拒绝访问某个路径"
  advice:
    en: Use a path inside the workspace, or ask the user for access.
    zh: 使用工作区内的路径，或向用户申请权限。
  examples:
    match:
      - command: mkdir /srv/out
        output: "mkdir: cannot create directory ‘/srv/out’: Permission denied"
        exit_code: 1
      - tool: pwsh
        command: Set-Content C:\out.txt a
        output: 'Set-Content : 对路径“C:\out.txt”的访问被拒绝。'
        exit_code: 1
    no_match:
      - {command: find / -name a.conf, output: "find: ‘/root’: Permission denied", exit_code: 1}

- id: git-folder-protected
  class: sandbox
  root_cause: sandbox-boundary
  severity: 2
  environmental: true
  priority: 5
  needles: [unable to create]
  pattern: |-
    ^(?:fatal|error): .{0,100}Unable to create '.{0,300}\.git[\\/].{0,200}\.lock': (?:Read-only file system|Permission denied|Operation not permitted)
  title:
    en: The .git folder cannot be written, so git can only read
    zh: 无法写入 .git 目录，git 只能读取
  advice:
    en: Ask for approval for git commands that write, or leave the commit to the user.
    zh: 对需要写入的 git 命令申请批准，或把提交留给用户。
  tell: advice
  examples:
    match:
      - command: git add a.py
        output: 'fatal: Unable to create ''/home/dev/shop/.git/index.lock'': Read-only file system'
        exit_code: 128
    no_match:
      - command: git add a.py
        output: 'fatal: Unable to create ''/home/dev/shop/.git/index.lock'': File exists.'
        exit_code: 128

- id: hook-denied
  verdict: suspect
  class: sandbox
  root_cause: project-convention
  severity: 2
  priority: 6
  needles: [hook error, blocked by pretooluse, tool execution blocked, blocked by hook]
  pattern: |-
    ^(?:<tool_use_error>)?(?:Error: )?(?:PreToolUse:\w+ hook error|Command blocked by PreToolUse hook|Tool execution blocked|\w+ operation blocked by hook)[: ]{1,3}(?:\[[^\]]{1,300}\]: )?(?P<key>[^<]{3,300})
  tools: [any]
  title:
    en: A hook here refuses some calls with `{key}`
    zh: 这里的钩子会拒绝某些调用，并提示 `{key}`
  advice: {en: "Do what its message asks; do not look for a way round it.", zh: 按它的提示去做，不要设法绕过。}
  remedies: [program]
  examples:
    match:
      - {command: npx tsc, output: "PreToolUse:Bash hook error: run pnpm typecheck instead", is_error: true, key: run pnpm typecheck instead}
      - {command: npx tsc, output: "Command blocked by PreToolUse hook: not here", is_error: true, key: not here}
    no_match:
      - {command: ./deploy, output: "deploy: post hook error 3", exit_code: 1}

- id: heredoc-file-denied
  class: sandbox
  root_cause: sandbox-boundary
  severity: 2
  environmental: true
  priority: 5
  needles: [here document, here-document]
  pattern: "(?:can't|cannot) create temp file for here.document: (?:operation not permitted|permission denied|read-only)"
  title: {en: The sandbox denies the temporary file that a heredoc needs, zh: 沙箱不允许创建 heredoc 所需的临时文件}
  advice: {en: "Pass the text in quotes, or write it with the edit tool.", zh: 把文本放在引号中传入，或用编辑工具写入文件。}
  tell: advice
  examples:
    match:
      - command: "python3 - <<'EOF'\nprint(1)\nEOF"
        output: "zsh:1: can't create temp file for here document: operation not permitted"
        exit_code: 1
    no_match:
      - {command: bash a.sh, output: "a.sh: line 9: warning: here-document at line 3 delimited by end-of-file", exit_code: 2}
