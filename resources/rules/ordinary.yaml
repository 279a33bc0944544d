# Plain work, which is never a lesson.

- id: call-refused
  verdict: ordinary
  class: tooling
  root_cause: tool-contract
  severity: 1
  priority: 10
  tools: [any]
  needles:
    - user doesn't want
    - interrupted by user
    - by user
    - user rejected
    - requested permissions
    - has been denied
    - parallel tool call
    - temporarily unavailable
    - tool execution
    - sibling tool call
    - requires approval
  pattern: |-
    ^(?:<tool_use_error>)?(?:Error: )?(?:The user doesn't want to|\[Request interrupted by user|(?:patch|exec command) rejected by user|aborted by user|Command was cancelled by user|the user rejected (?:tool|escalating)|Claude requested permissions|Permission to use \w+ has been denied|Tool execution denied|Sibling tool call errored|Cancelled: parallel tool call|\S{1,60} is temporarily unavailable, so|This command requires approval)
  title: {en: The call was refused or stopped, zh: 调用被拒绝或中止}
  advice: {en: Wait for the user's instructions., zh: 等待用户的指示。}
  examples:
    match:
      - {command: rm -r out, output: The user doesn't want to proceed with this tool use., is_error: true}
      - tool: edit
        command: '{"file_path": "a.py"}'
        output: 'Error: the user rejected tool "edit"'
        is_error: true
    no_match:
      - {command: ./report, output: "orders by user: error", exit_code: 1}

- id: edit-text-not-found
  verdict: ordinary
  class: tooling
  root_cause: tool-contract
  severity: 1
  tools: [any]
  needles:
    - to replace
    - old_string
    - could not find the
    - failed to find
    - did not appear verbatim
    - multiple occurrences
    - occurrences of the text
    - string not found in file
  pattern: |-
    String (?:to replace )?not found in file|old_string (?:was )?not found|could not find (?:the string to replace|the exact text|an exact match for 'old_string')|Failed to find (?:expected lines|context)|did not appear verbatim|Found \d+ (?:matches of the string to replace|occurrences of the text)|old_string matched \d+ times|Multiple occurrences of old_str|old_string and new_string (?:are|must)|^Failed to edit, .{0,40}occurrence
  title: {en: An edit's old text did not match, zh: 编辑的原文不匹配}
  advice:
    en: Read the file again and copy the text exactly.
    zh: 重新读取文件并准确复制原文。
  examples:
    match:
      - tool: edit
        command: '{"file_path": "a.py"}'
        output: "<tool_use_error>String to replace not found in file.\nString: zz</tool_use_error>"
        is_error: true
      - tool: edit
        command: '{"file_path": "a.py"}'
        output: 'Error: old_string was not found in "/home/dev/shop/a.py"'
        is_error: true
      - tool: edit
        command: '{"file_path": "a.py"}'
        output: Could not find an exact match for 'old_string' in 'a.py'.
        is_error: true
      - tool: edit
        command: '{"file_path": "a.py"}'
        output: "apply_patch verification failed: Failed to find expected lines in /home/dev/shop/a.py:\nzz"
        is_error: true
    no_match:
      - tool: edit
        command: '{"file_path": "a.py"}'
        output: File has not been read yet. Read it first before writing to it.
        is_error: true

- id: already-there
  verdict: ordinary
  class: command
  root_cause: command-execution
  severity: 1
  needles: [file exists, already exists, 文件已存在, 已存在]
  pattern: |-
    ^(?:mkdir|ln)[:：].{1,400}(?:File exists|文件已存在)|^(?:New-Item|mkdir) ?: .{1,400}(?:already exists|已存在)
  title:
    en: What was to be created is there already
    zh: 要创建的内容已经存在
  advice:
    en: Go on with it.
    zh: 直接使用即可。
  examples:
    match:
      - command: mkdir docs
        output: 'mkdir: cannot create directory ‘docs’: File exists'
        exit_code: 1
      - tool: pwsh
        command: New-Item -ItemType Directory src
        output: 'New-Item : An item with the specified name /home/dev/shop/src already exists.'
        exit_code: 1
    no_match:
      - command: git add a
        output: 'fatal: Unable to create ''/home/dev/shop/.git/index.lock'': File exists.'
        exit_code: 128

- id: nothing-to-stop
  verdict: ordinary
  class: command
  root_cause: command-execution
  severity: 1
  needles: [no such process, cannot find a process, 找不到名为, no process found, noprocessfoundfor]
  pattern: |-
    kill:? .{0,40}No such process|^(?:Get|Stop)-Process ?: (?:Cannot find a process|找不到名为)|: no process found|NoProcessFoundForGiven
  title:
    en: No such process is running
    zh: 没有这个正在运行的进程
  advice:
    en: Go on.
    zh: 继续即可。
  examples:
    match:
      - command: kill 4242
        output: 'bash: line 1: kill: (4242) - No such process'
        exit_code: 1
      - tool: pwsh
        command: Get-Process -Name node
        output: 'Get-Process: Cannot find a process with the name "node". Verify the process name and call the cmdlet again.'
        exit_code: 1
    no_match:
      - command: kill 1
        output: 'bash: line 1: kill: (1) - Operation not permitted'
        exit_code: 1
