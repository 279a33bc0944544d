# The harnesses' own tools, used against their rules.

- id: unknown-tool
  class: tooling
  root_cause: tool-contract
  severity: 2
  priority: 2
  tools: [any]
  needles:
    - unknown tool
    - no such tool
    - not found in registry
    - unsupported call
    - unavailable tool
    - "tool "
  pattern: |-
    ^(?:<tool_use_error>)?(?:Error: )?(?:unknown tool:? "?|No such tool available: |unsupported (?:custom tool )?call: |.{0,80}tried to call unavailable tool '|Tool ["']?(?=[\w.-]+["']? (?:not found|does not exist)))(?P<key>[\w.-]+)
  title: {en: "There is no tool `{key}`", zh: "没有名为 `{key}` 的工具"}
  advice: {en: Call only the tools that this session lists., zh: 只调用本次会话列出的工具。}
  examples:
    match:
      - {tool: nosuch, command: "{}", output: "Tool 'nosuch' does not exist.", is_error: true, key: nosuch}
      - {tool: nosuch, command: "{}", output: Tool nosuch not found, is_error: true, key: nosuch}
      - tool: str_replace
        command: "{}"
        output: 'Error: unknown tool "str_replace"'
        is_error: true
        key: str_replace
      - tool: ls
        command: "{}"
        output: "<tool_use_error>Error: No such tool available: LS</tool_use_error>"
        is_error: true
        key: LS
      - tool: todo
        command: '{}'
        output: 'Model tried to call unavailable tool ''todo''. Available tools: bash, read.'
        is_error: true
        key: todo
    no_match:
      - {command: ./cad, output: "warning, unknown tool in layer 2", exit_code: 1}

- id: edit-before-read
  verdict: ordinary  # the tool's own description says so
  class: tooling
  root_cause: tool-contract
  severity: 1
  priority: 2
  tools: [any]
  needles:
    - has not been read
    - requires reading
    - without reading it first
    - must read
    - before overwriting
  pattern: |-
    ^(?:<tool_use_error>)?(?:Error: )?(?:File has not been read yet|cannot modify ".{1,300}": file has not been read|edit requires reading|cannot overwrite existing .{1,300} without reading|You must read (?:the )?file)
  title:
    en: A file must be read before it is edited or overwritten
    zh: 编辑或覆盖文件之前必须先读取它
  advice:
    en: Read it with the read tool first; `cat` does not count.
    zh: 先用读取工具读取它；`cat` 不算。
  examples:
    match:
      - tool: edit
        command: '{"file_path": "a.py"}'
        output: <tool_use_error>File has not been read yet. Read it first before writing to it.</tool_use_error>
        is_error: true
      - tool: edit
        command: '{"file_path": "a.py"}'
        output: 'Error: cannot modify "/home/dev/shop/a.py": file has not been read — read the file, then retry'
        is_error: true
    no_match:
      - {command: ./inbox, output: 1 message has not been read, exit_code: 1}

- id: edit-after-change
  verdict: ordinary  # the tool's own description says so
  class: tooling
  root_cause: tool-contract
  severity: 1
  priority: 2
  tools: [any]
  needles: [since read, since it was, unexpectedly modified]
  pattern: '^(?:<tool_use_error>)?(?:Error: )?(?:File (?:\S{1,300} )?has been (?:unexpectedly modified|modified since)|cannot (?:edit|write) ".{1,300}": file changed since it was read)'
  title:
    en: A file that changed after it was read cannot be edited
    zh: 读取之后又被改动的文件不能直接编辑
  advice:
    en: Read it again after a formatter or a command has touched it.
    zh: 文件被格式化工具或命令改动后，先重新读取。
  examples:
    match:
      - tool: edit
        command: '{"file_path": "a.py"}'
        output: 'Error: cannot edit "/home/dev/shop/a.py": file changed since it was read'
        is_error: true
    no_match:
      - {command: ./sync, output: a.txt changed since it was uploaded, exit_code: 1}

- id: tool-argument-missing
  verdict: suspect
  class: tooling
  root_cause: tool-contract
  severity: 2
  priority: 2
  tools: [any]
  needles:
    - invalid arguments
    - required property
    - missing field
    - is required for command
  pattern: |-
    ^(?:Error: )?invalid arguments: .{0,200}?missing required property "(?P<key>[\w.]+)|^params must have required property '(?P<key3>\w+)|^failed to parse function arguments: missing field `(?P<key4>\w+)|^(?:Error: )?Parameter `(?P<key5>\w+)` is required for command
  title:
    en: A tool call needs the argument `{key}`
    zh: 工具调用缺少参数 `{key}`
  advice:
    en: Pass every required argument, under the name in the tool's schema.
    zh: 按工具定义中的名称传入所有必填参数。
  remedies: ['argument {key}=']
  examples:
    match:
      - command: ls
        output: 'Error: invalid arguments: missing required property "description"'
        is_error: true
        key: description
    no_match:
      - {command: cargo run, output: "Error: missing field `port` at line 1", exit_code: 1}

- id: server-tool-argument
  verdict: suspect
  class: tooling
  root_cause: tool-contract
  severity: 1
  priority: 2
  tools: [any]
  needles: [mcp error -32602]
  pattern: '^MCP error -32602: .{0,400}?"path": \[ ?"(?P<key>\w{1,60})"'
  title: {en: "`{program}` refuses a call whose argument `{key}` is missing or wrong", zh: "参数 `{key}` 缺失或有误时，`{program}` 会拒绝调用"}
  advice: {en: Read the tool's schema before calling it., zh: 调用之前先查看该工具的参数定义。}
  remedies: ['argument {key}=']
  repair:
    where: harness
    change:
      en: "Update the MCP server behind `{program}`, or have its tool's description say what `{key}` takes. If the server is someone else's, put an example call into the user's instruction file. What works today: {fix}."
      zh: "更新 `{program}` 所属的 MCP 服务器，或在该工具的描述中写明 `{key}` 的取值。如果服务器不是自己的，就在用户的指令文件中放一个调用示例。目前可行的做法：{fix}。"
    verify:
      en: "In a new session, the first call of that tool passes."
      zh: "在新会话中，该工具的第一次调用即可通过。"
  examples:
    match:
      - tool: mcp__docs__search
        command: '{"name": "yaml"}'
        output: "MCP error -32602: Invalid arguments for tool search: [\n  {\n    \"path\": [\n      \"query\"\n    ],\n    \"message\": \"Required\"\n  }\n]"
        is_error: true
        key: query
    no_match:
      - {tool: mcp__docs__search, command: "{}", output: "MCP error -32603: Internal error", is_error: true}

- id: tool-arguments-invalid
  verdict: ordinary
  class: tooling
  root_cause: tool-contract
  severity: 1
  priority: 1
  tools: [any]
  needles:
    - invalid arguments
    - inputvalidationerror
    - failed to parse function arguments
    - params/
    - invalid escalation
    - invalid justification
    - not strictly wider
    - mcp error -32602
    - validation failed for tool
  pattern: |-
    ^(?:<tool_use_error>)?(?:Error: (?:invalid (?:arguments|escalation|justification): |sandbox escalation to .{1,40} is not strictly wider)|InputValidationError: |failed to parse function arguments|params/\w+ must |MCP error -32602)|^(?:Error: )?(?:The \w+ tool was called with invalid arguments|Validation failed for tool )
  title:
    en: A tool's argument was mistyped
    zh: 工具的参数写错了
  advice:
    en: Follow the names and types in the tool's schema.
    zh: 遵循工具定义中的参数名称和类型。
  examples:
    match:
      - tool: read
        command: '{"file_path": "a.py", "offset": "ten"}'
        output: 'Error: invalid arguments: "offset" must be a number'
        is_error: true
    no_match:
      - {command: python3 a.py, output: "TypeError: invalid arguments for total()", exit_code: 1}

- id: read-too-large
  class: tooling
  root_cause: tool-contract
  severity: 1
  priority: 2
  tools: [any]
  key: file
  needles: [exceeds]
  pattern: |-
    ^(?:<tool_use_error>)?(?:Error: )?(?:File content \(.{1,40}\) exceeds maximum|cannot read ".{1,300}": .{1,40} exceeds the \d+-byte limit|File size exceeds the)
  title: {en: "`{key}` is too large to read whole", zh: "`{key}` 太大，不能一次读完"}
  advice:
    en: Search in it first, then read that part with offset and limit.
    zh: 先在其中搜索，再用 offset 和 limit 读取那一段。
  tell: advice
  repair:
    where: repository
    change:
      en: "Split `{key}` into files of one subject each, small enough to be read whole. If it is generated, a log or data, say in AGENTS.md to search it and read only a range."
      zh: "把 `{key}` 按主题拆成多个能整份读取的小文件。如果它是生成的文件、日志或数据，就在 AGENTS.md 中写明先搜索、再只读取一段。"
    verify:
      en: "The read tool returns each part whole, and the project's build and tests still pass."
      zh: "读取工具能整份返回每个部分，且项目的构建和测试仍能通过。"
  examples:
    match:
      - tool: read
        command: '{"file_path": "big.json"}'
        output: File content (41203 tokens) exceeds maximum allowed tokens (25000). Please use offset and limit parameters to read specific portions of the file.
        is_error: true
    no_match:
      - {command: npm run build, output: asset main.js exceeds the recommended size, exit_code: 0}

- id: saved-output-too-large
  verdict: ordinary
  class: tooling
  root_cause: tool-contract
  severity: 1
  priority: 3
  tools: [read]
  needles: [exceeds]
  pattern: 'File content \(.{1,40}\) exceeds maximum'
  command: 'tool-results|\.(?:output|log)"'
  title: {en: One task's saved output is too large to read whole, zh: 某次任务保存的输出太大，不能一次读完}
  advice: {en: Search in it., zh: 在其中搜索。}
  examples:
    match:
      - {tool: read, command: '{"file_path": "/tmp/run.log"}', output: File content (41203 tokens) exceeds maximum allowed tokens (25000)., is_error: true}
    no_match:
      - {tool: read, command: '{"file_path": "src/a.py"}', output: File content (41203 tokens) exceeds maximum allowed tokens (25000)., is_error: true}

- id: read-not-text
  class: tooling
  root_cause: tool-contract
  severity: 1
  priority: 2
  tools: [any]
  needles: [binary file, invalid utf-8 text]
  pattern: |-
    ^(?:<tool_use_error>)?(?:Error: )?(?:This tool cannot read binary files|cannot (?:read|edit) ".{1,300}": (?:binary file|invalid UTF-8 text))|^(?:Error: )?Cannot read binary file
  title: {en: The file tools handle only UTF-8 text, zh: 文件工具只能处理 UTF-8 文本}
  advice:
    en: Convert or inspect the file with a shell command.
    zh: 用 shell 命令转换或查看该文件。
  examples:
    match:
      - tool: read
        command: '{"file_path": "a.csv"}'
        output: 'Error: cannot read "/home/dev/shop/a.csv": invalid UTF-8 text'
        is_error: true
    no_match:
      - {command: grep -r a ., output: "grep: ./a.bin: binary file matches", exit_code: 0}

- id: read-a-folder
  verdict: ordinary  # the tool's own description says so
  class: tooling
  root_cause: tool-contract
  severity: 1
  priority: 1
  tools: [read]
  needles: [eisdir, not a regular file, is a directory]
  pattern: 'EISDIR: illegal operation on a directory|cannot read ".{1,300}": not a regular file|^Path is a directory'
  title: {en: The read tool does not list folders, zh: 读取工具不能列出目录}
  advice:
    en: List a folder with `ls` or the glob tool.
    zh: 用 `ls` 或 glob 工具列出目录。
  examples:
    match:
      - tool: read
        command: '{"file_path": "src"}'
        output: "EISDIR: illegal operation on a directory, read"
        is_error: true
    no_match:
      - tool: read
        command: '{"file_path": "a.py"}'
        output: 'Error: cannot read "/home/dev/shop/a.py": not found'
        is_error: true

- id: edit-a-notebook
  class: tooling
  root_cause: tool-contract
  severity: 1
  priority: 2
  tools: [any]
  needles: [is a jupyter notebook]
  pattern: '^(?:<tool_use_error>)?File is a Jupyter Notebook'
  title: {en: The edit tool does not change notebooks, zh: 编辑工具不能修改笔记本文件}
  advice:
    en: Use the notebook tool for .ipynb files.
    zh: .ipynb 文件请使用笔记本编辑工具。
  tell: advice
  examples:
    match:
      - tool: edit
        command: '{"file_path": "a.ipynb"}'
        output: <tool_use_error>File is a Jupyter Notebook. Use the NotebookEdit to edit this file.</tool_use_error>
        is_error: true
    no_match:
      - {command: ./kind a.ipynb, output: a.ipynb is a Jupyter notebook, exit_code: 0}

- id: create-over-existing
  class: tooling
  root_cause: tool-contract
  severity: 1
  priority: 2
  tools: [any]
  needles: [already exists]
  pattern: '^(?:<tool_use_error>)?(?:Error: )?(?:Cannot create new file - file already exists|.{0,300}File already exists at: .{1,300}Cannot overwrite|Failed to edit\. Attempted to create a file that already exists)'
  title:
    en: The tool's create mode does not overwrite a file
    zh: 工具的创建模式不会覆盖已有文件
  advice:
    en: Edit the existing file, or use the tool that writes whole files.
    zh: 编辑已有文件，或使用整文件写入的工具。
  examples:
    match:
      - tool: edit
        command: '{"file_path": "a.py"}'
        output: "Error: File already exists at: /home/dev/shop/a.py. Cannot overwrite files using command `create`."
        is_error: true
    no_match:
      - {command: git branch fix, output: "fatal: a branch named 'fix' already exists", exit_code: 128}

- id: tool-needs-absolute-path
  class: tooling
  root_cause: tool-contract
  severity: 1
  priority: 2
  tools: [any]
  needles: [absolute]
  pattern: |-
    ^(?:Error: )?(?:File path must be absolute|The path .{1,300} is not an absolute path|path must be an absolute path)|^(?:Error: )?Invalid `path` parameter: .{1,300} should be an absolute path
  title: {en: The file tools need absolute paths, zh: 文件工具需要绝对路径}
  advice: {en: Give the path from the root., zh: 给出从根目录开始的完整路径。}
  examples:
    match:
      - tool: read
        command: '{"file_path": "a.py"}'
        output: "File path must be absolute, but was relative: a.py."
        is_error: true
    no_match:
      - {command: pytest, output: "E   ValueError: the path must be absolute", exit_code: 1}

- id: tool-outside-workspace
  class: sandbox
  root_cause: sandbox-boundary
  severity: 2
  priority: 2
  tools: [any]
  needles: [path not in workspace, must be within, outside of the project, ignored by configured ignore]
  pattern: '^(?:Error: )?(?:Path not in workspace|File path must be within|patch rejected: writing outside of the project|File path .{1,300} is ignored by configured ignore patterns)'
  title:
    en: The file tools reach only the workspace's own files
    zh: 文件工具只能访问工作区自己的文件
  advice:
    en: Keep scratch files in the workspace; ask the user for anything outside it or ignored.
    zh: 临时文件放在工作区内；工作区之外或被忽略的文件请询问用户。
  tell: advice
  tell_after: 2
  examples:
    match:
      - tool: edit
        command: '{"file_path": "/tmp/a.py"}'
        output: 'Path not in workspace: Attempted path "/tmp/a.py" resolves outside the allowed workspace directories'
        is_error: true
    no_match:
      - {command: pytest, output: "E   ValueError: port must be within 1 and 65535", exit_code: 1}

- id: patch-format
  class: tooling
  root_cause: tool-contract
  severity: 2
  priority: 2
  tools: [any]
  needles:
    - invalid patch
    - invalid hunk
    - valid hunk header
    - apply_patch was requested via
    - without explicit call to apply_patch
    - utf-8 patch argument
  pattern: |-
    ^(?:apply_patch verification failed: )?invalid (?:patch: |(?:patch )?hunk (?:at|on) line)|apply_patch was requested via|^patch detected without explicit call|apply-patch requires a UTF-8 PATCH argument
  title:
    en: apply_patch takes its own format, not a unified diff
    zh: apply_patch 使用自己的格式，而不是统一 diff
  advice:
    en: "Call the tool with `*** Begin Patch`, `*** Update File: path`, prefixed lines and `*** End Patch`."
    zh: "调用该工具时依次写 `*** Begin Patch`、`*** Update File: 路径`、带前缀的各行和 `*** End Patch`。"
  examples:
    match:
      - tool: edit
        command: '{"file_path": "a.py"}'
        output: "apply_patch verification failed: invalid patch: The first line of the patch must be '*** Begin Patch'"
        is_error: true
      - tool: pwsh
        command: apply_patch $patch
        output: 'Error: --codex-run-as-apply-patch requires a UTF-8 PATCH argument.'
        exit_code: 1
    no_match:
      - tool: edit
        command: '{"file_path": "a.py"}'
        output: "apply_patch verification failed: Failed to find expected lines in /home/dev/shop/a.py:"
        is_error: true

- id: handwritten-diff
  verdict: suspect
  class: command
  root_cause: command-usage
  severity: 1
  needles: [corrupt patch, malformed patch, only garbage, no valid patches]
  pattern: '^error: (?:corrupt patch at|No valid patches in input)|^patch: \*{4} (?:malformed patch|Only garbage)'
  title: {en: A diff written by hand does not apply, zh: 手写的 diff 无法应用}
  advice:
    en: Make the change with the edit tool, or pass `git apply --recount`.
    zh: 用编辑工具修改，或使用 `git apply --recount`。
  tell: advice
  tell_after: 2
  examples:
    match:
      - {command: git apply fix.diff, output: "error: corrupt patch at line 9", exit_code: 128}
    no_match:
      - {command: git apply fix.diff, output: "error: patch failed: a.py:3", exit_code: 1}

- id: terminal-stuck
  class: tooling
  root_cause: tool-contract
  severity: 2
  priority: 3
  tools: [any]
  needles: [previous command is still running, must be restarted, stdin is closed]
  pattern: 'previous command is still running|^(?:Error: )?(?:tool must be restarted|timed out: bash has not returned.{0,60}must be restarted)|^write_stdin failed: stdin is closed'
  title: {en: The terminal is still held by an earlier command, zh: 终端仍被之前的命令占用}
  advice:
    en: Interrupt or restart it first; keep pagers, prompts and servers out of the foreground.
    zh: 先中断或重启终端；不要在前台运行分页器、交互提示或服务。
  tell: advice
  tell_after: 2
  examples:
    match:
      - command: pytest
        output: '[Your command "pytest" is NOT executed. The previous command is still running - You CANNOT send new commands until the previous command is completed.]'
    no_match:
      - {command: ./deploy, output: done; the service must be restarted, exit_code: 0}

- id: shell-form-refused
  verdict: suspect
  class: tooling
  root_cause: tool-contract
  severity: 2
  priority: 2
  needles: [command substitution, multiple commands at once]
  pattern: '^(?:<tool_use_error>)?(?:ERROR: )?(?:Command substitution using .{1,40} is not allowed|Cannot execute multiple commands at once)'
  title:
    en: The shell tool refuses this form of command
    zh: shell 工具不接受这种形式的命令
  advice:
    en: "Follow the tool's message: simple commands, and its own way of waiting."
    zh: 按工具的提示操作：使用简单命令，并用它提供的方式等待。
  examples:
    match:
      - command: echo $(date)
        output: Command substitution using $(), <(), or >() is not allowed for security reasons
        is_error: true
    no_match:
      - {command: bash a.sh, output: "a.sh: command substitution: line 2: syntax error", exit_code: 2}

- id: command-blocked-by-policy
  verdict: suspect
  class: sandbox
  root_cause: sandbox-boundary
  severity: 2
  priority: 6
  key: program
  needles: [blocked by policy, was denied by, has been denied, a rule which prevents]
  pattern: |-
    rejected: blocked by policy|^(?:<tool_use_error>)?(?:Error: )?(?:Permission for this action was denied by|Permission to use \w+ with command |The user has specified a rule which prevents)
  title:
    en: The harness's permissions have refused a `{key}` command here
    zh: 当前工具的权限设置在这里拒绝过 `{key}` 命令
  advice:
    en: If that happens again, leave the step to the user; do not look for a way round it.
    zh: 再次被拒绝时，把这一步交给用户，不要设法绕过。
  examples:
    match:
      - {command: git stash, output: Permission to use Bash with command git stash has been denied., is_error: true}
      - tool: pwsh
        command: Remove-Item a.tmp -Force
        output: '`powershell.exe -Command ''Remove-Item a.tmp -Force''` rejected: blocked by policy'
        is_error: true
    no_match:
      - command: ./mail
        output: 2 messages blocked by policy
        exit_code: 1

- id: edit-breaks-syntax
  verdict: ordinary
  class: tooling
  root_cause: tool-contract
  severity: 1
  priority: 2
  tools: [any]
  needles: [introduced new syntax error]
  pattern: |-
    proposed edit has introduced new syntax error
  title:
    en: An edit would have broken the file's syntax
    zh: 这次编辑会破坏文件的语法
  advice:
    en: Correct the edit.
    zh: 修正这次编辑。
  examples:
    match:
      - tool: edit
        command: '{"file_path": "a.py"}'
        output: Your proposed edit has introduced new syntax error(s). Please read this error message carefully.
        is_error: true
    no_match:
      - command: ./review
        output: the merge introduced new syntax errors
        exit_code: 1

- id: fetch-refused
  verdict: suspect
  class: network
  root_cause: network-credentials
  severity: 1
  tools: [webfetch, web_fetch, fetch]
  needles: [unable to fetch from, request failed with status code]
  pattern: |-
    unable to fetch from (?P<key>[\w.-]+)|^(?:Error: )?Request failed with status code:? (?P<key2>40[13]|429)\b
  title:
    en: The fetch tool is refused ({key})
    zh: 抓取工具的请求被拒绝（{key}）
  advice:
    en: Look for another source, or ask the user for the page.
    zh: 换一个来源，或请用户提供该页面。
  tell: title
  tell_after: 2
  examples:
    match:
      - tool: webfetch
        command: '{"url": "https://docs.example.com/a"}'
        output: Request failed with status code 403
        is_error: true
        key: '403'
    no_match:
      - tool: webfetch
        command: '{"url": "https://docs.example.com/a"}'
        output: Request failed with status code 404
        is_error: true

- id: tool-result-too-large
  class: tooling
  root_cause: tool-contract
  severity: 1
  priority: 2
  tools: [any]
  key: program
  needles: [exceeds maximum allowed]
  pattern: '^(?:Error: )?(?:MCP tool .{1,100} response|result) \(.{1,40}\) exceeds maximum allowed'
  title: {en: "`{key}` can return more than the harness accepts", zh: "`{key}` 的返回内容可能超出上限"}
  advice: {en: "Ask it for less, with its filters or page size.", zh: 用它的筛选或分页参数少取一些。}
  tell: advice
  tell_after: 2
  repair:
    where: harness
    change:
      en: "Give `{key}` a smaller default page in its server's settings, or name its filters in the user's instruction file."
      zh: "在服务器的设置中调小 `{key}` 的默认分页，或在用户的指令文件中写明它的筛选参数。"
    verify:
      en: "In a new session, the first call of that tool passes."
      zh: "在新会话中，该工具的第一次调用即可通过。"
  examples:
    match:
      - tool: mcp__issues__list
        command: '{"query": "open"}'
        output: 'MCP tool "list" response (61234 tokens) exceeds maximum allowed tokens (25000).'
        is_error: true
    no_match:
      - {command: ./upload, output: the size exceeds maximum allowed, exit_code: 1}

- id: sleep-refused
  class: tooling
  root_cause: tool-contract
  severity: 1
  environmental: true
  priority: 2
  needles: ["blocked: sleep"]
  pattern: '^(?:<tool_use_error>)?Blocked: sleep \d'
  title: {en: The shell tool refuses a command that starts with a long `sleep`, zh: shell 工具不接受以长时间 `sleep` 开头的命令}
  advice: {en: "Wait with an `until` loop in the background, or with the harness's own tool for waiting.", zh: 用后台的 `until` 循环或专门的等待工具来等待。}
  tell: advice
  examples:
    match:
      - {command: sleep 60 && make check, output: "Blocked: sleep 60 followed by: make check.", is_error: true}
    no_match:
      - {command: ./watch, output: "worker blocked: sleep 5", exit_code: 1}
